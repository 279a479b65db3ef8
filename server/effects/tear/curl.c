#include "effects/tear/curl.h"

#include "effects/tear/noise.h"

/* As multiples of the innermost radius. Long flaps wind more tightly, so that the roll stays in proportion.
 */
static const float LOOSEST_GAP = 0.44F, LARGEST_RADIUS = 3.4F;

/* A roll is wider at the end that faces the viewer, and never quite straight. */
static const float CONE_SLOPE = 0.55F, MOST_CONE = 0.24F;
static const float RIPPLE_AMPLITUDE = 0.022F, RIPPLE_FREQUENCY = 19, RIPPLE_DRIFT = 5;

/* Shares of the flap's length: a spiral is slow to show, and goes on bending for a while once it is free. */
static const float SPIRAL_LEAD = 0.2F, SPIRAL_FOLLOW_THROUGH = 0.22F;
static const float LEAD_BRISKNESS = 10;

static float length_of(const struct tear_curl_plan *plan)
{
    return plan->paper.to - plan->paper.from;
}

static float least_scale(const struct tear_curl_plan *plan)
{
    return 1 - plan->cone.amplitude - plan->ripple.amplitude;
}

/* Each turn adds one gap, so the area of the cross-section grows with the length wound. */
static float roll_radius(const struct tear_curl_plan *plan, float wound)
{
    return sqrtf(plan->core * plan->core + plan->gap * wound / (TEAR_PI * least_scale(plan)));
}

static float wave_at(struct tear_wave wave, float across)
{
    return wave.amplitude * sinf(wave.frequency * across + wave.phase);
}

/* Where the fold is when the last of the finished roll leaves the canvas. */
static float roll_exit(const struct tear_curl_plan *plan, const struct tear_layout *layout,
                       struct interval across)
{
    enum { SLICES = 16 };
    float radius = roll_radius(plan, length_of(plan));
    float from = across.from - 2 * radius * layout->shear, width = (across.to - from) / SLICES;
    float exit = plan->paper.to + radius;
    for (int i = 0; i < SLICES; i++) {
        struct interval slice = { from + i * width, from + (i + 1) * width };
        float cone = fmaxf(wave_at(plan->cone, slice.from), wave_at(plan->cone, slice.to));
        exit = fmaxf(exit, tear_layout_exit(layout, slice) + radius * (1 + cone + plan->ripple.amplitude));
    }
    return exit;
}

static void plan_roll(struct tear_curl_plan *plan, const struct tear *tear, const struct tear_layout *layout,
                      struct interval across, uint32_t seed)
{
    float half_width = (across.to - across.from) / 2, middle = across.from + half_width;
    /* The cone of a helix would stretch its far end out of shape. */
    float cone = layout->lane_count > 1 ? 0 : fminf(CONE_SLOPE * half_width, MOST_CONE);
    plan->cone = (struct tear_wave){ cone, 1 / half_width, -middle / half_width };
    plan->ripple = (struct tear_wave){ RIPPLE_AMPLITUDE * fminf(tear->roughness, 2), RIPPLE_FREQUENCY,
                                       TEAR_PI * tear_random(0, 0, seed).x };
    plan->core = tear->radius;
    float room = (LARGEST_RADIUS * LARGEST_RADIUS - 1) * plan->core * plan->core;
    plan->gap = fminf(LOOSEST_GAP * plan->core, TEAR_PI * room / length_of(plan));
    plan->travel = roll_exit(plan, layout, across) - plan->paper.from;
    plan->lead = fminf(plan->core, plan->travel / 4);
}

/* Past half a turn a spiral would pass through the sheet. */
static float spiral_rate(const struct tear_curl_plan *plan, float travelled)
{
    return fminf(plan->rate, TEAR_PI / travelled);
}

/* How far back along the track the free spiral reaches, if it has not slid. */
static float spiral_rear(const struct tear_curl_plan *plan, float travelled)
{
    float rate = spiral_rate(plan, travelled);
    float furthest = CLAMP(TEAR_CREST_ANGLE / rate, travelled - length_of(plan), travelled);
    return plan->paper.from + travelled - furthest * cosf(rate * furthest);
}

static void plan_spiral(struct tear_curl_plan *plan, const struct tear *tear,
                        const struct tear_layout *layout, struct interval across)
{
    float length = length_of(plan);
    float picture_length = fabsf(layout->along.x) * layout->size.x + fabsf(layout->along.y) * layout->size.y;
    plan->rate = tear->rate * (TEAR_PI / 180) / picture_length;
    across.from -= length * layout->shear;
    float exit = fmaxf(tear_layout_exit(layout, across), plan->paper.to);
    plan->travel = length * (1 + SPIRAL_FOLLOW_THROUGH) + (exit - plan->paper.to) / 2;
    plan->slide = fmaxf(exit - spiral_rear(plan, plan->travel), 0);
    plan->lead = SPIRAL_LEAD * length;
}

struct tear_curl_plan tear_curl_plan(const struct tear *tear, const struct tear_layout *layout,
                                     const struct tear_flap *flap, float delay, uint32_t seed)
{
    struct tear_curl_plan plan = { .curl = tear->curl, .paper = flap->along, .delay = delay };
    if (tear->curl == TEAR_ROLL)
        plan_roll(&plan, tear, layout, flap->across, seed);
    else
        plan_spiral(&plan, tear, layout, flap->across);
    return plan;
}

static void pose_roll(struct tear_pose *pose, const struct tear_curl_plan *plan, float travelled)
{
    float wound = fminf(travelled, length_of(plan));
    pose->anchor = plan->paper.from + wound;
    pose->height = roll_radius(plan, wound);
    pose->gap = plan->gap;
    /* A free roll turns as a rigid body: its spiral goes on outwards, with no paper on the new part. */
    float angle = (travelled - wound) / pose->height;
    pose->radius = pose->height + plan->gap * angle / (2 * TEAR_PI);
    pose->spent = angle * (pose->radius + pose->height) / 2;
    pose->cone = plan->cone;
    pose->ripple = plan->ripple;
    pose->ripple.phase += RIPPLE_DRIFT * wound;
}

static void pose_spiral(struct tear_pose *pose, const struct tear_curl_plan *plan, float travelled)
{
    float freedom = fmaxf(travelled - length_of(plan), 0) / (plan->travel - length_of(plan));
    pose->anchor = pose->fold;
    pose->fold += plan->slide * freedom * freedom;
    pose->rate = spiral_rate(plan, travelled);
}

struct tear_pose tear_curl_pose(const struct tear_curl_plan *plan, float progress)
{
    float time = (progress - plan->delay) / (1 - plan->delay);
    float travelled = (plan->travel - plan->lead) * time + plan->lead * (1 - powf(1 - time, LEAD_BRISKNESS));
    struct tear_pose pose = { .curl = plan->curl, .fold = plan->paper.from + travelled };
    if (plan->curl == TEAR_ROLL)
        pose_roll(&pose, plan, travelled);
    else
        pose_spiral(&pose, plan, travelled);
    return pose;
}

float tear_roll_scale(const struct tear_pose *pose, float across)
{
    return 1 + wave_at(pose->cone, across) + wave_at(pose->ripple, across);
}

struct tear_layer tear_roll_layer(const struct tear_pose *pose, int index)
{
    float radius = pose->radius - index * pose->gap / 2;
    float before =
        TEAR_PI * (index * (pose->radius + radius + pose->gap / 2) - pose->radius) / 2 - pose->spent;
    return (
        struct tear_layer){ index % 2 ? -pose->gap / 2 : 0, radius, { before, before + TEAR_PI * radius } };
}

int tear_roll_layer_at(const struct tear_pose *pose, float behind)
{
    /* The length before a layer is quadratic in its index. */
    float wound = (behind + pose->spent) / TEAR_PI + pose->radius / 2;
    float slope = pose->radius + pose->gap / 4;
    float square = slope * slope - pose->gap * wound;
    return (int)(2 * wound / (slope + sqrtf(GREATER(square, 0))));
}

static struct xyz bend_roll(const struct tear_pose *pose, struct xy flat)
{
    float scale = tear_roll_scale(pose, flat.y), behind = (pose->anchor - flat.x) / scale;
    int index = tear_roll_layer_at(pose, behind);
    struct tear_layer layer = tear_roll_layer(pose, index);
    float angle = (behind - layer.paper.from) / layer.radius,
          reach = index % 2 ? -layer.radius : layer.radius;
    return (struct xyz){ pose->fold + scale * (layer.centre + reach * cosf(angle)), flat.y,
                         scale * (pose->height - reach * sinf(angle)) };
}

static struct xyz bend_spiral(const struct tear_pose *pose, struct xy flat)
{
    float behind = pose->anchor - flat.x, angle = pose->rate * behind;
    return (struct xyz){ pose->fold - behind * cosf(angle), flat.y, behind * sinf(angle) };
}

struct xyz tear_pose_bend(const struct tear_pose *pose, struct xy flat)
{
    return pose->curl == TEAR_ROLL ? bend_roll(pose, flat) : bend_spiral(pose, flat);
}
