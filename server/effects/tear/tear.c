/* Paper tear: part of the picture peels away and curls up, leaving a hole with a white, fibrous rim. */
#include "effects/tear/curl_draw.h"
#include "effects/tear/shape.h"
#include "effects/tear/sheet.h"

static const struct choice masks[] = {
    { "band", TEAR_BAND, "A strip right across the picture.", NULL },
    { "diagonal", TEAR_DIAGONAL, "A wedge that starts at a corner and narrows to a point.",
      JSON({ "direction" : -32, "width" : 0.5 }) },
    { "claw", TEAR_CLAW, "Three slashes, each with its own curl.",
      JSON({ "direction" : 56, "width" : 0.11, "radius" : 0.014, "rim" : 0.009, "roughness" : 0.5 }) },
    { "page", TEAR_PAGE, "The whole sheet.", JSON({ "direction" : -152, "radius" : 0.07 }) },
    { 0 },
};

static const struct choice curls[] = {
    { "roll", TEAR_ROLL, "The flap winds up into a scroll.", NULL },
    { "spiral", TEAR_SPIRAL, "The flap arches over like a sail, and stretches.", NULL },
    { 0 },
};

static const struct param tear_params[] = {
    { FIELD(struct tear, mask), .choices = masks, DEFAULT("band"), .common = true,
      .help =
          "What tears away: a built-in shape, or a picture stretched over the source. A picture's value is "
          "its alpha if it has any transparency, else its brightness. Below 0.5 is the hole, 0.5 to 0.7 "
          "the rim, and the rest stays." },
    { FIELD(struct tear, invert), DEFAULT(false), .help = "Swaps what tears away with what stays." },
    { FIELD(struct tear, curl), .choices = curls, DEFAULT("roll"), .common = true,
      .help = "How the torn flap bends." },
    { FIELD(struct tear, direction), RANGE(-360, 360), DEFAULT(0), .common = true,
      .help =
          "The way the tear travels, in degrees: 0 is right and 90 is down. Built-in masks turn with it." },
    { FIELD(struct tear, position), RANGE(0, 1), DEFAULT([ 0.5, 0.5 ]),
      .help = "The middle of a built-in mask, as shares of the picture's width and height." },
    { FIELD(struct tear, width), RANGE(0.02, 2), DEFAULT(0.36),
      .help = "Width of the band, of the diagonal at its start, or of one claw mark, as a share of the "
              "shorter side." },
    { FIELD(struct tear, radius), RANGE(0.005, 0.3), DEFAULT(0.036),
      .help =
          "Radius of the roll's first turn, as a share of the shorter side. Small rolls wind more turns." },
    { FIELD(struct tear, rate), RANGE(20, 180), DEFAULT(120),
      .help = "How tightly the spiral bends: the degrees by which paper turns about the fold once it is a "
              "whole picture behind it." },
    { FIELD(struct tear, rim), RANGE(0, 0.1), DEFAULT(0.02),
      .help =
          "Typical width of the bare paper along a torn edge, as a share of the shorter side. A soft mask "
          "can make it wider." },
    { FIELD(struct tear, roughness), RANGE(0, 3), DEFAULT(1),
      .help = "How ragged the torn edges are. At 0 they follow the mask like a cut." },
    { FIELD(struct tear, paper), DEFAULT("#fffcf6"), .common = true,
      .help = "Colour of the rim and of the back of the sheet." },
    { FIELD(struct tear, shadow), RANGE(0, 2), DEFAULT(1),
      .help = "Strength of the shadows under the flap and the torn edges; 0 for none." },
};

/* Shadows trail behind a flap that has left the canvas, so they fade over this last share of progress. */
static const float SHADOW_FADE = 0.06F;

struct tearing {
    struct tear_layout layout;
    struct tear_field field;
    struct tear_flap flaps[TEAR_MOST_LANES];
    struct tear_curl_plan plans[TEAR_MOST_LANES];
    struct tear_baked baked;
    struct tear_shadow shadow;
    struct gl_texture source, canvas;
    struct gl_target target;
};

/* The tear at one progress. */
struct moment {
    float folds[TEAR_MOST_LANES];
    bool is_curled[TEAR_MOST_LANES];
    struct tear_pose poses[TEAR_MOST_LANES];
};

static struct moment moment_at(const struct tearing *tearing, float progress)
{
    struct moment moment = { .folds = { -TEAR_FAR, -TEAR_FAR, -TEAR_FAR } };
    for (int i = 0; i < tearing->layout.lane_count; i++) {
        if (interval_is_empty(tearing->flaps[i].along) || progress <= tearing->plans[i].delay)
            continue;
        moment.poses[i] = tear_curl_pose(&tearing->plans[i], progress);
        moment.is_curled[i] = progress < 1;
        moment.folds[i] = progress < 1 ? moment.poses[i].fold : TEAR_FAR;
    }
    return moment;
}

/* How far along the track anything will be read. A still needs nothing ahead of its folds. */
static float bake_limit(const struct tearing *tearing, float only_progress)
{
    if (isnan(only_progress))
        return TEAR_FAR;
    struct moment moment = moment_at(tearing, only_progress);
    float limit = -TEAR_FAR;
    for (int i = 0; i < tearing->layout.lane_count; i++)
        if (moment.folds[i] > -TEAR_FAR)
            limit = fmaxf(limit, moment.folds[i] < tearing->flaps[i].along.to ? moment.folds[i] : TEAR_FAR);
    return limit;
}

static bool prepare(void *state, const void *params, const struct stage *stage, struct error *error)
{
    (void)error;
    struct tearing *tearing = state;
    const struct tear *tear = params;
    const struct tear_layout *layout = &tearing->layout;
    tearing->layout = tear_layout_of(tear, stage);
    tearing->field = tear_field_new(tear, layout, stage);
    for (int i = 0; i < layout->lane_count; i++) {
        struct tear_flap *flap = &tearing->flaps[i];
        tear_flap_measure(flap, layout, &tearing->field, i, !stage->source_is_animated);
        if (!interval_is_empty(flap->along))
            tearing->plans[i] =
                tear_curl_plan(tear, layout, flap, tear_shape_delay(layout, i), stage->seed + i);
    }
    tearing->shadow = tear_shadow_new(stage->arena, tear, layout, &tearing->field);
    tearing->source =
        gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR, stage->source->pixels);
    tearing->canvas = gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_NEAREST, NULL);
    tearing->target = gl_target_new(stage->arena, &tearing->canvas, 1, NULL);
    float limit = bake_limit(tearing, stage->only_progress);
    tearing->baked = tear_bake(tear, layout, &tearing->field, stage, limit, &tearing->canvas);
    return true;
}

static void reload(void *state, const void *params, const struct stage *stage)
{
    (void)params;
    struct tearing *tearing = state;
    tear_field_reload(&tearing->field, stage);
    gl_texture_write(&tearing->source, stage->source->pixels);
}

static void cast_shadows(struct tearing *tearing, const struct moment *moment, float strength)
{
    for (int i = 0; i < TEAR_MOST_LANES; i++)
        if (moment->is_curled[i] && strength > 0)
            tear_shadow_cast(&tearing->shadow, &tearing->flaps[i], &moment->poses[i]);
    tear_shadow_develop(&tearing->shadow, strength);
}

static const struct gl_target *draw(void *state, const void *params, const struct stage *stage,
                                    float progress)
{
    struct tearing *tearing = state;
    const struct tear *tear = params;
    struct moment moment = moment_at(tearing, progress);
    cast_shadows(tearing, &moment, tear->shadow * fminf((1 - progress) / SHADOW_FADE, 1));
    struct tear_sheet sheet = { tear, &tearing->layout, &tearing->baked, stage->source, moment.folds };
    tear_sheet_paint(&sheet, &tearing->shadow.haze, &tearing->canvas);
    gl_target_bind(&tearing->target);
    /* Paper that curls in a later lane is nearer to the viewer. */
    for (int i = 0; i < TEAR_MOST_LANES; i++)
        if (moment.is_curled[i])
            tear_curl_draw(&(struct tear_curled_flap){ stage->gl, tear, &tearing->layout, &tearing->source,
                                                       &tearing->baked.outline, &tearing->shadow,
                                                       &tearing->flaps[i], &moment.poses[i] });
    return &tearing->target;
}

/* However small the canvas, the band has edge tiles, and the page shows both faces. */
static const char *const warm_ups[] = {
    JSON({ "type" : "tear" }),
    JSON({ "type" : "tear", "mask" : "page", "curl" : "spiral", "rate" : 180 }),
    NULL,
};

const struct effect tear_effect = {
    .schema = { SCHEMA("tear", struct tear, tear_params),
                .help = "Tears part of the picture away like paper, revealing the background." },
    .source_use = SOURCE_FITTED,
    .default_at = 0.55F,
    .state_size = sizeof(struct tearing),
    .warm_ups = warm_ups,
    .prepare = prepare,
    .reload = reload,
    .draw = draw,
};
