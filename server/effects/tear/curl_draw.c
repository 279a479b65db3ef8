#include "effects/tear/curl_draw.h"

#include "effects/tear/bake.h"
#include "effects/tear/paper.h"

/* One bit of a uniform each. Layers beyond these are deep inside the roll. */
enum { MOST_LAYERS = 32 };
/* As in spiral.vert. */
enum { SPIRAL_ROWS = 13 };
enum { SOURCE_UNIT = 1, OUTLINE_UNIT, SHADOW_UNIT };

/* A roll is drawn in slices, each with only the layers that can show in it. */
static const float SLICE_WIDTH = 0.03F;
/* Like slices are drawn together, but no more than this many, so that the runs hug the roll. */
enum { SLICES_IN_RUN = 5 };
/* Paper that tears roughly also gets dented. */
static const float MOST_CRUMPLE = 1.5F;
/* Room for anti-aliasing. */
static const float FRINGE_PIXELS = 2;

/* The light is kept to one side of the curl, whichever way the tear runs, so that the curl looks round. */
static void set_sun(const struct tear_layout *layout)
{
    static const float least_lean = 0.22F, lean_with_shadows = 0.3F;
    float lengthwise = tear_dot(layout->fall, layout->along);
    float side = (lengthwise < 0 ? least_lean : -least_lean) - lean_with_shadows * lengthwise;
    gl_set_vec2("given_flap.sun", side, sqrtf(1 - side * side));
}

static void set_shadow(const struct tear_shadow *shadow)
{
    gl_texture_bind(&shadow->texture, SHADOW_UNIT);
    gl_set_vec2("given_flap.shadow_size", shadow->texture.width, shadow->texture.height);
    gl_set_float("given_flap.shadow_scale", 1 / shadow->haze.cell);
    gl_set_float("given_flap.shadow_margin", shadow->haze.margin);
}

static void use_program(const struct tear_curled_flap *curl, const char *vertex, const char *fragment)
{
    struct color paper = curl->tear->paper;
    gl_use_program(curl->gl, vertex, fragment);
    tear_layout_apply(curl->layout);
    tear_paper_bind(curl->gl, curl->layout);
    gl_texture_bind(curl->source, SOURCE_UNIT);
    gl_texture_bind(curl->outline, OUTLINE_UNIT);
    set_shadow(curl->shadow);
    set_sun(curl->layout);
    gl_set_vec2("canvas_size", curl->layout->canvas_width, curl->layout->canvas_height);
    gl_set_vec4("given_flap.paper", paper.r, paper.g, paper.b, paper.a);
    gl_set_vec2("given_flap.lane", curl->flap->lane.from, curl->flap->lane.to);
    gl_set_float("given_flap.fold", curl->pose->fold);
    gl_set_float("given_flap.anchor", curl->pose->anchor);
    gl_set_float("given_flap.shadow_strength", curl->tear->shadow);
    gl_set_float("given_flap.crumple", fminf(curl->tear->roughness, MOST_CRUMPLE));
}

struct roll {
    const struct tear_layout *layout;
    const struct tear_flap *flap;
    const struct tear_pose *pose;
    int first_layer, layer_count; /* the first is even */
};

static struct interval scales_in(const struct tear_pose *pose, struct interval slice)
{
    static const float between_the_ends = 0.005F;
    float one = tear_roll_scale(pose, slice.from), other = tear_roll_scale(pose, slice.to);
    return (struct interval){ fminf(one, other) - between_the_ends, fmaxf(one, other) + between_the_ends };
}

/* One bit for each layer that has paper within `margin` of the slice, as the viewer sees it. */
static uint32_t layers_near(const struct roll *roll, struct interval slice, float margin)
{
    const struct tear_pose *pose = roll->pose;
    struct interval scales = scales_in(pose, slice);
    uint32_t layers = 0;
    for (int i = 0; i < roll->layer_count; i++) {
        struct tear_layer layer = tear_roll_layer(pose, roll->first_layer + i);
        float nearest = LESSER(layer.paper.from * scales.from, layer.paper.from * scales.to);
        float furthest = GREATER(layer.paper.to * scales.from, layer.paper.to * scales.to);
        struct interval paper =
            tear_flap_across(roll->flap, (struct interval){ pose->anchor - furthest - margin,
                                                            pose->anchor - GREATER(nearest, 0) + margin });
        float lowest = scales.from * (pose->height - (i % 2 ? 0 : layer.radius));
        float highest = scales.to * (pose->height + (i % 2 ? layer.radius : 0));
        if (paper.to - roll->layout->shear * lowest + margin > slice.from &&
            paper.from - roll->layout->shear * highest - margin < slice.to)
            layers |= 1U << i;
    }
    return layers;
}

static void set_roll(const struct roll *roll)
{
    const struct tear_pose *pose = roll->pose;
    struct tear_layer first = tear_roll_layer(pose, roll->first_layer);
    gl_set_float("given_roll.outer_radius", first.radius);
    gl_set_float("given_roll.outer_start", first.paper.from);
    gl_set_float("given_roll.gap", pose->gap);
    gl_set_float("given_roll.axis_height", pose->height);
    gl_set_int("given_roll.grounded_layer", -roll->first_layer);
    gl_set_vec3("given_roll.cone", pose->cone.amplitude, pose->cone.frequency, pose->cone.phase);
    gl_set_vec3("given_roll.ripple", pose->ripple.amplitude, pose->ripple.frequency, pose->ripple.phase);
}

/* Neighbouring runs of slices share a side exactly, so there are no cracks between them. */
static void set_side(const struct roll *roll, const char *name, float across)
{
    /* How far the scale may bulge between the sides of a run. Dents deepen as the ripple does. */
    static const float least_bulge = 0.05F, bulge_in_ripples = 2.3F;
    const struct tear_pose *pose = roll->pose;
    float scale =
        tear_roll_scale(pose, across) + fmaxf(least_bulge, bulge_in_ripples * pose->ripple.amplitude);
    float fringe = FRINGE_PIXELS * roll->layout->pixel;
    float rear = tear_roll_layer(pose, roll->first_layer).radius;
    /* Layer 0 has no front half. */
    float front = roll->first_layer == 0 ? rear - pose->gap : rear;
    gl_set_vec3(name, pose->fold - rear * scale - fringe, pose->fold + front * scale + fringe, across);
}

static void draw_run(const struct roll *roll, struct interval across, uint32_t layers)
{
    if (layers == 0)
        return;
    gl_set_uint("given_roll.layers", layers);
    set_side(roll, "first_side", across.from);
    set_side(roll, "second_side", across.to);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_slices(const struct roll *roll, struct interval across)
{
    float fringe = FRINGE_PIXELS * roll->layout->pixel, width = fmaxf(SLICE_WIDTH, fringe);
    struct interval run = { across.from, across.from };
    uint32_t run_layers = 0;
    for (int i = 1, count = (int)ceilf((across.to - across.from) / width); i <= count; i++) {
        struct interval slice = { run.to, across.from + i * width };
        bool shows = layers_near(roll, slice, fringe) != 0;
        uint32_t layers = shows ? layers_near(roll, slice, fmaxf(TEAR_OUTLINE_REACH, fringe)) : 0;
        if (layers != run_layers || i % SLICES_IN_RUN == 0) {
            draw_run(roll, run, run_layers);
            run.from = slice.from;
            run_layers = layers;
        }
        run.to = slice.to;
    }
    draw_run(roll, run, run_layers);
}

static void draw_roll(const struct tear_curled_flap *curl)
{
    const struct tear_pose *pose = curl->pose;
    const struct tear_layout *layout = curl->layout;
    float sway = pose->cone.amplitude + pose->ripple.amplitude, fringe = FRINGE_PIXELS * layout->pixel;
    struct roll roll = { layout, curl->flap, pose, tear_roll_layer_at(pose, 0) & ~1, 0 };
    int last_layer = tear_roll_layer_at(pose, (pose->anchor - curl->flap->along.from) / (1 - sway));
    roll.layer_count = LESSER(last_layer + 1 - roll.first_layer, MOST_LAYERS);
    use_program(curl, "tear/roll.vert", "tear/roll.frag");
    set_roll(&roll);
    float top = (pose->height + tear_roll_layer(pose, roll.first_layer).radius) * (1 + sway);
    draw_slices(&roll, (struct interval){ curl->flap->across.from - top * layout->shear - fringe,
                                          curl->flap->across.to + fringe });
}

/* Draws one face of a spiral: the paper that lies in a range of distances behind the anchor. */
static void draw_sail(const struct tear_curled_flap *curl, const char *fragment, struct interval behind)
{
    if (behind.from >= behind.to)
        return;
    const struct tear_flap *flap = curl->flap;
    const struct tear_pose *pose = curl->pose;
    float fringe = FRINGE_PIXELS * curl->layout->pixel;
    struct xyz rows[SPIRAL_ROWS];
    float step = (behind.to - behind.from) / (SPIRAL_ROWS - 1);
    for (int i = 0; i < SPIRAL_ROWS; i++) {
        float distance = behind.from + i * step, along = pose->anchor - distance;
        struct interval across =
            tear_flap_across(flap, (struct interval){ along - step - fringe, along + step + fringe });
        if (interval_is_empty(across))
            across = (struct interval){ flap->across.from, flap->across.from };
        rows[i] = (struct xyz){ distance, across.from - fringe, across.to + fringe };
    }
    use_program(curl, "tear/spiral.vert", fragment);
    glUniform3fv(gl_uniform("rows"), SPIRAL_ROWS, &rows->x);
    gl_set_float("given_sail.rate", pose->rate);
    gl_set_float("given_sail.crest", pose->fold - TEAR_CREST_ANGLE / pose->rate * cosf(TEAR_CREST_ANGLE));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * SPIRAL_ROWS);
}

/* The print faces up as far as the crest, and the rest arches back over it. */
static void draw_spiral(const struct tear_curled_flap *curl)
{
    float fringe = FRINGE_PIXELS * curl->layout->pixel, crest = TEAR_CREST_ANGLE / curl->pose->rate;
    float nearest = fmaxf(curl->pose->anchor - curl->flap->along.to, 0) - fringe;
    float furthest = curl->pose->anchor - curl->flap->along.from + fringe;
    draw_sail(curl, "tear/spiral_front.frag", (struct interval){ nearest, fminf(crest, furthest) });
    draw_sail(curl, "tear/spiral_back.frag", (struct interval){ fmaxf(crest, nearest), furthest });
}

void tear_curl_draw(const struct tear_curled_flap *curl)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (curl->pose->curl == TEAR_ROLL)
        draw_roll(curl);
    else
        draw_spiral(curl);
}
