/* Paper tear: part of the picture peels away and curls up, leaving a hole with a white, fibrous rim. */
#include "effects/effect.h"
#include "effects/tear/params.h"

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
    { FIELD(struct tear, rate), RANGE(20, 720), DEFAULT(87.66),
      .help = "How tightly the spiral bends, in degrees for each picture width behind the fold." },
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

static bool prepare(void *state, const void *params, const struct stage *stage, struct error *error)
{
    (void)state, (void)params, (void)stage;
    return error_set(error, ERROR_RENDER_FAILED, "this build cannot draw a tear yet");
}

static const char *const warm_ups[] = { NULL };

const struct effect tear_effect = {
    .schema = { SCHEMA("tear", struct tear, tear_params),
                .help = "Tears part of the picture away like paper, revealing the background." },
    .source_use = SOURCE_FITTED,
    .default_at = 0.55F,
    .warm_ups = warm_ups,
    .prepare = prepare,
};
