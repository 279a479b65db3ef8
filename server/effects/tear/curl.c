#include "effects/tear/curl.h"

#include "effects/tear/noise.h"

/* As multiples of the innermost radius. Long flaps wind more tightly, so that the roll stays in proportion.
 */
static const float LOOSEST_GAP = 0.44F, LARGEST_RADIUS = 3.4F;

/* A roll is wider at the end that faces the viewer, and never quite straight. */
static const float CONE_SLOPE = 0.55F, MOST_CONE = 0.24F;
static const float RIPPLE_AMPLITUDE = 0.022F, RIPPLE_FREQUENCY = 19, RIPPLE_DRIFT = 5;

/* The lead and the trail: shares of the flap's length plus radii of the roll, or of the picture's length. */
static const float ROLL_HURRY = 0.04F, ROLL_LEAD_RADII = 1.2F, ROLL_TRAIL_RADII = 0.5F;
static const float SPIRAL_LEAD = 0.24F, SPIRAL_TRAIL = 0.08F;
/* Little of a broad curl shows in a corner of the picture. These are shares of the corner's depth. */
static const float CORNER_LEAD = 0.15F, CORNER_TRAIL = 0.45F;
static const float MOST_HURRY = 0.25F, BRISKNESS = 12;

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

/* Within 0.000001 for an angle of a few turns, and unlike sinf it vectorises. */
static inline float sine(float angle)
{
    float half_turns = rintf(angle * (1 / TEAR_PI)), x = angle - half_turns * TEAR_PI, square = x * x;
    float series = 1 - square * (1.0F / 72) * (1 - square * (1.0F / 110));
    series = 1 - square * (1.0F / 6) * (1 - square * (1.0F / 20) * (1 - square * (1.0F / 42) * series));
    return (int)half_turns & 1 ? -x * series : x * series;
}

static inline float cosine(float angle)
{
    return sine(angle + TEAR_PI / 2);
}

static inline float wave_at(struct tear_wave wave, float across)
{
    return wave.amplitude * sine(wave.frequency * across + wave.phase);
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

static struct tear_pose pose_after(const struct tear_curl_plan *plan, float travelled)
{
    float fold = plan->paper.from + travelled;
    struct tear_pose pose = { .curl = plan->curl, .fold = fold, .anchor = fold };
    if (plan->curl == TEAR_ROLL)
        pose_roll(&pose, plan, travelled);
    else /* Past half a turn a spiral would pass through the sheet. */
        pose.rate = fminf(plan->rate, TEAR_PI / travelled);
    return pose;
}

struct tear_pose tear_curl_pose(const struct tear_curl_plan *plan, float progress)
{
    float time = (progress - plan->delay) / (1 - plan->delay);
    float steady = plan->travel - plan->lead - plan->trail;
    return pose_after(plan, steady * time + plan->lead * (1 - powf(1 - time, BRISKNESS)) +
                                plan->trail * powf(time, BRISKNESS));
}

/* Lines across the flat flap, by which to tell where it has gone. */
enum { GAUGE_LINES = 65, LINE_POINTS = 4, GAUGE_POINTS = GAUGE_LINES * LINE_POINTS };

struct gauge {
    struct xy points[GAUGE_POINTS];
    int count;
};

static void lay_gauge(struct gauge *gauge, const struct tear_flap *flap)
{
    gauge->count = 0;
    for (int i = GAUGE_LINES - 1; i >= 0; i--) {
        float along = flap->along.from + (flap->along.to - flap->along.from) * i / (GAUGE_LINES - 1);
        struct interval across = tear_flap_across(flap, (struct interval){ along, along });
        for (int j = 0; j < LINE_POINTS && !interval_is_empty(across); j++)
            gauge->points[gauge->count++] =
                (struct xy){ along, across.from + (across.to - across.from) * j / (LINE_POINTS - 1) };
    }
}

static struct xy seen_at(const struct tear_layout *layout, struct xyz bent)
{
    return (struct xy){ bent.x, bent.y - layout->shear * bent.z };
}

/* Whether any of a flap that has come free is still to be seen. */
static bool is_in_view(const struct tear_pose *pose, const struct tear_layout *layout,
                       const struct gauge *gauge)
{
    struct xyz bent[GAUGE_POINTS];
    tear_pose_bend(pose, gauge->points, gauge->count, bent);
    for (int i = 1; i < gauge->count; i++)
        if (i % LINE_POINTS &&
            tear_layout_meets_canvas(layout, seen_at(layout, bent[i - 1]), seen_at(layout, bent[i])))
            return true;
    return false;
}

/* The travel at which the flap has just left the canvas, by doubling and then halving. */
static float travel_to_leave(const struct tear_curl_plan *plan, const struct tear_layout *layout,
                             const struct tear_flap *flap)
{
    static const float first_step = 0.25F, precision = 0.004F, least_follow_through = 0.03F;
    float seen = length_of(plan) + least_follow_through;
    bool has_left = false;
    struct gauge gauge;
    lay_gauge(&gauge, flap);
    for (float step = first_step; step > precision && step < TEAR_FAR;) {
        struct tear_pose pose = pose_after(plan, seen + step);
        if (is_in_view(&pose, layout, &gauge))
            seen += step;
        else
            has_left = true;
        step *= has_left ? 0.5F : 2;
    }
    /* The points that were looked at miss the last sliver. */
    return seen + 3 * precision;
}

static void plan_roll(struct tear_curl_plan *plan, const struct tear *tear, const struct tear_layout *layout,
                      struct interval across, uint32_t seed)
{
    float length = length_of(plan), half_width = (across.to - across.from) / 2;
    /* A cone would pull the far end of a claw's long helix out of shape. */
    float cone = layout->lane_count > 1 ? 0 : fminf(CONE_SLOPE * half_width, MOST_CONE);
    plan->cone = (struct tear_wave){ cone, 1 / half_width, -1 - across.from / half_width };
    plan->ripple = (struct tear_wave){ RIPPLE_AMPLITUDE * fminf(tear->roughness, 2), RIPPLE_FREQUENCY,
                                       TEAR_PI * tear_random(0, 0, seed).x };
    plan->core = tear->radius;
    float room = (LARGEST_RADIUS * LARGEST_RADIUS - 1) * plan->core * plan->core;
    plan->gap = fminf(LOOSEST_GAP * plan->core, TEAR_PI * room / length);
    plan->lead = ROLL_HURRY * length + ROLL_LEAD_RADII * plan->core;
    plan->trail = ROLL_HURRY * length + ROLL_TRAIL_RADII * roll_radius(plan, length);
}

static void plan_spiral(struct tear_curl_plan *plan, const struct tear *tear,
                        const struct tear_layout *layout)
{
    plan->rate = tear->rate * TEAR_DEGREE / layout->length;
    plan->lead = SPIRAL_LEAD * layout->length;
    plan->trail = SPIRAL_TRAIL * layout->length;
}

static void hurry_through_corners(struct tear_curl_plan *plan, const struct tear_layout *layout,
                                  struct interval across)
{
    float breadth = fabsf(layout->across.x) * layout->size.x + fabsf(layout->across.y) * layout->size.y;
    float share = (across.to - across.from) / breadth, weight = share * share;
    float depth = fminf(fabsf(layout->along.x) * layout->size.x, fabsf(layout->along.y) * layout->size.y);
    plan->lead += weight * CORNER_LEAD * fmaxf(layout->start + depth - plan->paper.from, 0);
    plan->trail +=
        weight * CORNER_TRAIL * fmaxf(plan->paper.to - (layout->start + layout->length - depth), 0);
}

struct tear_curl_plan tear_curl_plan(const struct tear *tear, const struct tear_layout *layout,
                                     const struct tear_flap *flap, float delay, uint32_t seed)
{
    struct tear_curl_plan plan = { .curl = tear->curl, .paper = flap->along, .delay = delay };
    if (tear->curl == TEAR_ROLL)
        plan_roll(&plan, tear, layout, flap->across, seed);
    else
        plan_spiral(&plan, tear, layout);
    hurry_through_corners(&plan, layout, flap->across);
    plan.travel = travel_to_leave(&plan, layout, flap);
    plan.lead = fminf(plan.lead, MOST_HURRY * plan.travel);
    plan.trail = fminf(plan.trail, MOST_HURRY * plan.travel);
    return plan;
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

static inline struct xyz bend_roll(const struct tear_pose *pose, struct xy flat)
{
    float scale = tear_roll_scale(pose, flat.y), behind = (pose->anchor - flat.x) / scale;
    int index = tear_roll_layer_at(pose, behind);
    struct tear_layer layer = tear_roll_layer(pose, index);
    float angle = (behind - layer.paper.from) / layer.radius,
          reach = index % 2 ? -layer.radius : layer.radius;
    return (struct xyz){ pose->fold + scale * (layer.centre + reach * cosine(angle)), flat.y,
                         scale * (pose->height - reach * sine(angle)) };
}

static inline struct xyz bend_spiral(const struct tear_pose *pose, struct xy flat)
{
    float behind = pose->anchor - flat.x, angle = pose->rate * behind;
    return (struct xyz){ pose->fold - behind * cosine(angle), flat.y, behind * sine(angle) };
}

VECTORISED __attribute__((flatten)) void tear_pose_bend(const struct tear_pose *restrict pose,
                                                        const struct xy *restrict flat, int count,
                                                        struct xyz *restrict bent)
{
    for (int i = 0; pose->curl == TEAR_ROLL && i < count; i++)
        bent[i] = bend_roll(pose, flat[i]);
    for (int i = 0; pose->curl == TEAR_SPIRAL && i < count; i++)
        bent[i] = bend_spiral(pose, flat[i]);
}
