/* A tube swept along a curve, after MGS.SkinnedMesh. */
#include "effects/hose/draw.h"
#include "effects/hose/export.h"
#include "effects/hose/params.h"

#include "curve/curve.h"

#include <math.h>
#include <stdio.h>

static const struct choice materials[] = {
    { "plastic", MATERIAL_PLASTIC, "Glossy and solid.", "{\"color\": \"#ffc814\"}" },
    { "chrome", MATERIAL_CHROME, "Polished metal; `color` tints it.", "{\"color\": \"#f2f5fa\"}" },
    { "rubber", MATERIAL_RUBBER, "Corrugated and satin, with hollow ends.",
      "{\"color\": \"#363a42\", \"ends\": \"hollow\"}" },
    { "braid", MATERIAL_BRAID, "Woven wire, with fittings whose sleeves take `second_color`.",
      "{\"color\": \"#e6e8eb\", \"ends\": \"fitting\"}" },
    { "stripes", MATERIAL_STRIPES, "Spirals of `color` on `second_color`, like a candy cane.",
      "{\"color\": \"#e0102a\", \"second_color\": \"#faf7f2\"}" },
    { "neon", MATERIAL_NEON, "A thin lit tube with a glow instead of a shadow.", "{\"color\": \"#ff2d8a\"}" },
    { 0 },
};

static const struct choice end_choices[] = {
    { "round", ENDS_ROUND, "Half spheres.", NULL },
    { "open", ENDS_OPEN, "Cut off and left open.", NULL },
    { "flat", ENDS_FLAT, "Sealed with discs.", NULL },
    { "hollow", ENDS_HOLLOW, "Thick-walled cuffs round a bore.", NULL },
    { "fitting", ENDS_FITTING, "Steel nozzles with coloured sleeves.", NULL },
    { 0 },
};

static const struct choice motions[] = {
    { "grow", MOTION_GROW, "The tube draws itself, subpath by subpath.", NULL },
    { "turn", MOTION_TURN, "One turn of a turntable; it loops with playback=cycle.", NULL },
    { "flow", MOTION_FLOW, "The pattern travels along the tube; it loops with playback=cycle.", NULL },
    { "none", MOTION_NONE, "Only keyframes move.", NULL },
    { 0 },
};

static const struct param camera_params[] = {
    { FIELD(struct hose_camera, yaw), RANGE(-3600, 3600),
      .help = "Degrees that the camera stands to the right. Unset, it faces a flat curve, or else is 0." },
    { FIELD(struct hose_camera, pitch), RANGE(-90, 90),
      .help = "Degrees that the camera looks down. Unset, it is chosen from the shape." },
    { FIELD(struct hose_camera, zoom), RANGE(0.1, 10), DEFAULT(1),
      .help = "Magnification. At 1 the whole animation fits the canvas." },
};

static const struct schema camera_schema = { SCHEMA("camera", struct hose_camera, camera_params),
                                             .keyframed = true,
                                             .help = "The view, framed to hold the whole animation." };

static const struct param tube_params[] = {
    { FIELD(struct hose, curve), .variants = curve_schemas, DEFAULT("helix"), .common = true,
      .help = "The line that the tube follows. Axes are right-handed, with y up." },
    { FIELD(struct hose, material), .choices = materials, DEFAULT("plastic"), .common = true,
      .help = "The surface. Each brings its own colours and ends." },
    { FIELD(struct hose, color), .common = true, .help = "The main colour. Unset, it is the material's." },
    { FIELD(struct hose, second_color),
      .help = "The ground of stripes and the sleeves of fittings. Plastic, chrome, rubber and neon without "
              "fittings fade to it along the tube, or carry waves of it in `flow`." },
    { FIELD(struct hose, radius), RANGE(0.0001, 100000), .common = true,
      .help = "The tube's radius, in the curve's units. Unset, it suits the curve and keeps coils apart." },
    { FIELD(struct hose, ends), .choices = end_choices, DEFAULT("round"), .common = true,
      .help = "How the tube ends. A closed curve has no ends." },
    { FIELD(struct hose, texture_wraps), RANGE(0, 8), DEFAULT(2),
      .help = "How many times `source` goes round the tube. 2 shows a whole picture; 0 leaves it off." },
    { FIELD(struct hose, position), RANGE(-CURVE_MOST_COORDINATE, CURVE_MOST_COORDINATE),
      DEFAULT([ 0, 0, 0 ]), .help = "Where the curve's origin goes." },
    { FIELD(struct hose, rotation), RANGE(-3600, 3600), DEFAULT([ 0, 0, 0 ]),
      .help = "Degrees about the curve's origin: first about z, then x, then y." },
    { FIELD(struct hose, sides), RANGE(3, MOST_SIDES),
      .help = "Sides of the tube's cross-section. Unset, it is round at this output size." },
    { FIELD(struct hose, segment_length), RANGE(0.001, 100000), .fixed = true,
      .help =
          "Distance between evenly spaced rings; a scene may have 30,000. Unset, rings follow the bends." },
};

static const struct schema tube_schema = { SCHEMA("tube", struct hose, tube_params), .keyframed = true,
                                           .help = "One hose: its curve, look and place." };

static const struct param other_element = { ELEMENT(struct hose), .schema = &tube_schema,
                                            .help = "One more hose." };

static const struct param hose_params[] = {
    { FIELD(struct hose_params, preset), .choices = hose_presets, DEFAULT("custom"), .common = true,
      .help = "A ready-made hose. Any other parameter overrides it." },
    { FIELD(struct hose_params, motion), .choices = motions, DEFAULT("grow"), .common = true,
      .help = "What happens as progress runs from 0 to 1." },
    { FIELD(struct hose_params, camera), .schema = &camera_schema, .help = "The view." },
    { FIELD(struct hose_params, shadow), RANGE(0, 2), DEFAULT(1),
      .help = "Strength of the shadow on the ground, or on the wall behind a flat curve." },
    { FIELD(struct hose_params, glow), RANGE(0, 2), DEFAULT(1), .help = "Strength of the glow round neon." },
    { FIELD(struct hose_params, others), .element = &other_element, RANGE(0, MOST_OTHER_HOSES),
      .help = "More hoses in the same scene. They share its motion and camera." },
};

static double length_of(const void *curve)
{
    return curve_measure(curve).length;
}

/* Of the hoses checked so far. */
struct totals {
    double even_segments;
    int pieces;
};

static bool check_hose(const struct hose *hose, struct keyframes *keyframes, struct totals *totals,
                       struct error *error)
{
    struct curve_size size = curve_measure(&hose->curve);
    if (hose->curve.schema->keyframed && keyframes->tracks)
        size.length = curve_most_over_time(length_of, &hose->curve, keyframes);
    totals->pieces += size.pieces;
    totals->even_segments += isnan(hose->segment_length) ? 0 : size.length / hose->segment_length;
    if (size.length == 0)
        return error_at(error, ERROR_INVALID_VALUE, "/curve",
                        "The %s curve has no length: all of it lies at one point.", hose->curve.schema->name);
    if (totals->pieces > MOST_PIECES)
        return error_at(
            error, ERROR_INVALID_VALUE, "/curve",
            "This curve brings the scene to %d pieces; the most is %d. A path command is one piece, "
            "an arc up to 8, and a turn or wave 32.",
            totals->pieces, MOST_PIECES);
    if (totals->even_segments > MOST_EVEN_SEGMENTS)
        return error_at(
            error, ERROR_INVALID_VALUE, "/segment_length",
            "A segment_length of %g on a curve about %.4g long brings the scene to %.0f segments; "
            "the most is %d.",
            hose->segment_length, size.length, totals->even_segments, MOST_EVEN_SEGMENTS);
    return true;
}

static bool check(const void *params, struct keyframes *keyframes, struct error *error)
{
    struct totals totals = { 0 };
    for (int i = 0; i < hose_count(params); i++) {
        if (check_hose(hose_at(params, i), keyframes, &totals, error))
            continue;
        char place[32];
        snprintf(place, sizeof place, "/others/%d", i - 1);
        error_locate(error, i > 0 ? place : "");
        return false;
    }
    return true;
}

/* Two hoses carry the source, as paint and as metal, and the others reach the program of each material. */
static const char *const warm_ups[] = {
    "{\"type\": \"hose\", \"motion\": \"none\", \"others\": ["
    "{\"material\": \"chrome\", \"position\": [3, 6]},"
    "{\"material\": \"plastic\", \"texture_wraps\": 0, \"position\": [3, 0]},"
    "{\"material\": \"chrome\", \"texture_wraps\": 0, \"position\": [6, 0]},"
    "{\"material\": \"rubber\", \"texture_wraps\": 0, \"position\": [0, 3]},"
    "{\"material\": \"braid\", \"texture_wraps\": 0, \"position\": [3, 3]},"
    "{\"material\": \"stripes\", \"texture_wraps\": 0, \"position\": [6, 3]},"
    "{\"material\": \"neon\", \"texture_wraps\": 0, \"position\": [0, 6]}]}",
    NULL,
};

const struct effect hose_effect = {
    .schema = { SCHEMA("hose", struct hose_params, hose_params), .base = &tube_schema, .keyframed = true,
                .check = check, .help = "A lit 3D tube along a curve. `source`, if given, is its texture." },
    .source_use = SOURCE_TEXTURE,
    .default_at = 1,
    .state_size = sizeof(struct hose_state),
    .warm_ups = warm_ups,
    .prepare = hose_prepare,
    .reload = hose_reload,
    .draw = hose_draw,
    .model = hose_model,
};
