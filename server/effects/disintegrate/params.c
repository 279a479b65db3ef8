#include "effects/disintegrate/params.h"

static const struct choice orders[] = {
    { "down", ORDER_DOWN, .help = "From the top to the bottom." },
    { "up", ORDER_UP, .help = "From the bottom to the top." },
    { "left", ORDER_LEFT, .help = "From the right to the left." },
    { "right", ORDER_RIGHT, .help = "From the left to the right." },
    { "down-left", ORDER_DOWN_LEFT, .help = "From the top right corner." },
    { "down-right", ORDER_DOWN_RIGHT, .help = "From the top left corner." },
    { "up-left", ORDER_UP_LEFT, .help = "From the bottom right corner." },
    { "up-right", ORDER_UP_RIGHT, .help = "From the bottom left corner." },
    { "outward", ORDER_OUTWARD, .help = "From the center to the corners." },
    { "inward", ORDER_INWARD, .help = "From the corners to the center." },
    { "random", ORDER_RANDOM, .help = "Grain by grain, everywhere at once." },
    { "veins", ORDER_VEINS, .help = "Along cracks that branch from the center." },
    { 0 },
};

static const struct choice shapes[] = {
    { "powder", SHAPE_POWDER, .help = "Every pixel flies by itself." },
    { "square", SHAPE_SQUARE, .help = "Squares of the picture." },
    { "bar", SHAPE_BAR, .help = "Horizontal runs of one colour." },
    { "shard", SHAPE_SHARD, .help = "Triangles, as of a pane struck at the center." },
    { 0 },
};

static const struct param color_stop = { ELEMENT(struct color), .help = "One stop of the ramp." };
static const struct param opacity_stop = { ELEMENT(float), RANGE(0, 1), .help = "One stop of the ramp." };

enum { MOST_STOPS = 32 };

#define COLOR_RAMP .element = &color_stop, RANGE(0, MOST_STOPS)
#define OPACITY_RAMP .element = &opacity_stop, RANGE(1, MOST_STOPS)

static const struct param flakes_params[] = {
    { FIELD(struct flakes, count), RANGE(0, 20000), DEFAULT(0),
      .help = "How many come from a square picture that is opaque all over." },
    { FIELD(struct flakes, size), RANGE(0.001, 0.1),
      .help = "Side of the largest, in picture heights; most are smaller. Unset, it follows grain." },
    { FIELD(struct flakes, boost), RANGE(0, 50), DEFAULT(1), .help = "Multiplies their launch speed." },
    { FIELD(struct flakes, colors), COLOR_RAMP, DEFAULT([]), .help = "Their own colors ramp." },
    { FIELD(struct flakes, opacity), OPACITY_RAMP, DEFAULT([ 1, 1, 1, 0 ]),
      .help = "Their own opacity ramp." },
};

static const struct schema flakes_schema = { SCHEMA("flakes", struct flakes, flakes_params),
                                             .help = "Small extra pieces thrown off at the front." };

#define ROW(member) FIELD(struct disintegrate, member)

const struct param disintegrate_params[] = {
    { ROW(preset), .choices = disintegrate_presets, DEFAULT("dust"), .common = true,
      .help = "A set of values for the other parameters. Any that you give wins over it." },

    { ROW(order), .choices = orders, DEFAULT("down"), .common = true,
      .help = "The way the front travels, or a picture whose dark pixels go first." },
    { ROW(center), RANGE(-1, 2),
      .help =
          "The point that round orders, shards, burst, orbit and radial motion refer to, as shares of the "
          "picture's width and height. Unset, it is the centre of mass of what is visible." },
    { ROW(raggedness), RANGE(0, 1), DEFAULT(0),
      .help = "Share of smooth noise in the order. 0 gives a straight front, 1 scattered holes." },
    { ROW(rag_size), RANGE(0.02, 2), DEFAULT(0.125),
      .help = "Size of that noise's bays, in picture heights." },
    { ROW(roughness), RANGE(0, 1), DEFAULT(0), .help = "Fine detail in that noise." },
    { ROW(softness), RANGE(0, 1), DEFAULT(0),
      .help = "Share of chance in each grain's turn. 0 gives a sharp front, 0.2 a wide crumbling band." },
    { ROW(pace), RANGE(0, 1), DEFAULT(0),
      .help = "At 0 the front keeps its speed; at 1 the same amount of picture leaves at every moment." },
    { ROW(lifetime), RANGE(0.01, 1), DEFAULT(0.5),
      .help = "A particle's life, as a share of the effect. The front takes the rest to cross the picture." },
    { ROW(life_randomness), RANGE(0, 1), DEFAULT(0), .help = "Each life is shortened by up to this share." },
    { ROW(linger), RANGE(0.1, 10), DEFAULT(1),
      .help = "Multiplies each life without hurrying the front. Every life still ends by progress 1." },

    { ROW(shape), .choices = shapes, DEFAULT("square"), .help = "What the picture breaks into." },
    { ROW(grain), RANGE(0, 0.5), DEFAULT(0), .common = true,
      .help = "Size of a square, bar, shard or crumb of powder, in picture heights; 0 is one pixel. Squares "
              "and bars keep to the pixels of an enlarged sprite." },
    { ROW(haze), RANGE(0, 1), DEFAULT(0),
      .help = "Share of powder that is a soft cloud and not sharp specks." },
    { ROW(density), RANGE(0.1, 8), DEFAULT(1), .help = "Multiplies the thickness of that cloud." },
    { ROW(flakes), .schema = &flakes_schema,
      .help = "Small extra pieces thrown off at the front, such as ash, embers or glitter." },

    { ROW(direction), RANGE(-360, 360), DEFAULT(-90),
      .help = "Heading of `speed` at launch, in degrees: 0 is right and 90 down. It shows only with a "
              "`spread` under 180; `wind` and `gravity` steer most presets." },
    { ROW(spread), RANGE(0, 180), DEFAULT(180),
      .help = "Headings differ by up to this angle to either side." },
    { ROW(speed), RANGE(0, 20), DEFAULT(0), .common = true,
      .help = "Launch speed along the heading, in picture heights per effect." },
    { ROW(launch_scale), RANGE(0, 10), DEFAULT(1),
      .help = "Multiplies the heading's x and y: [1, 0] launches only sideways." },
    { ROW(burst), RANGE(-20, 20), DEFAULT(0),
      .help = "Launch speed away from the center, per unit of distance from it. Negative values implode." },
    { ROW(gravity), RANGE(-100, 100), DEFAULT([ 0, 0 ]), .common = true,
      .help = "Acceleration of every particle, as [x, y] with y pointing down." },
    { ROW(wind), RANGE(-20, 20), DEFAULT([ 0, 0 ]), .common = true,
      .help = "Velocity of the air that carries every particle, as [x, y]." },
    { ROW(acceleration), RANGE(-100, 100), DEFAULT(0), .help = "Acceleration along the heading." },
    { ROW(radial_acceleration), RANGE(-100, 100), DEFAULT(0),
      .help = "Acceleration away from the center, as seen from the place of launch." },
    { ROW(tangential_acceleration), RANGE(-100, 100), DEFAULT(0),
      .help = "Acceleration clockwise about the center, as seen from the place of launch." },
    { ROW(damping), RANGE(0, 100), DEFAULT(0),
      .help = "Linear drag: speed falls by a factor of e in the time 1 / damping." },
    { ROW(orbit), RANGE(-3600, 3600), DEFAULT(0), .help = "Degrees per effect, clockwise about the center." },
    { ROW(spin), RANGE(-7200, 7200), DEFAULT(0),
      .help = "Degrees per effect that a piece or flake turns clockwise about itself." },
    { ROW(tumble), RANGE(-7200, 7200), DEFAULT(0),
      .help = "Degrees per effect that a piece or flake flips over, out of the picture's plane." },
    { ROW(scale), RANGE(0, 4), DEFAULT(1),
      .help = "Size at the end of life, from 1 at launch. Powder can thin out but not grow." },
    { ROW(hue), RANGE(-180, 180), DEFAULT(0), .help = "Degrees that a particle's hue turns when it leaves." },
    { ROW(inertia), RANGE(0, 1), DEFAULT(0),
      .help = "Time that a particle takes to get going. At 0 it leaves at full speed." },
    { ROW(gust), RANGE(0, 1), DEFAULT(0),
      .help = "Particles run along their paths up to this share faster or slower." },
    { ROW(turbulence), RANGE(0, 5), DEFAULT(0), .common = true,
      .help = "Strength of the eddies that curl the paths." },
    { ROW(eddy_size), RANGE(0.1, 5), DEFAULT(1), .help = "Size of the largest eddies, in picture heights." },
    { ROW(wisps), RANGE(0, 1), DEFAULT(0),
      .help = "Shortens the life of powder between strands, so that only wisps travel far, and draws the "
              "haze out along the motion." },
    { ROW(wisp_length), RANGE(1, 10), DEFAULT(1.5),
      .help = "Draws eddies and strands out along the motion by this factor." },

    { ROW(colors), COLOR_RAMP, DEFAULT([]),
      .help = "Colours over a particle's life, evenly spaced. Each one's alpha is how far it replaces the "
              "particle's own colour." },
    { ROW(opacity), OPACITY_RAMP, DEFAULT([ 1, 0 ]),
      .help = "Opacities over a particle's life, evenly spaced." },
    { ROW(edge_colors), COLOR_RAMP, DEFAULT([]),
      .help =
          "Colours painted on the resting picture from the front onwards, closest together at the front." },
    { ROW(edge_width), RANGE(0, 1), DEFAULT(0.15),
      .help = "How long before it leaves a place starts to take the edge colours." },
    { ROW(afterglow), RANGE(0, 1), DEFAULT(0),
      .help = "How long the first edge colour glows on where a place has left; at most lifetime." },
    { ROW(flicker), RANGE(0, 1), DEFAULT(0), .help = "Makes the edge colours patchy and restless." },
    { ROW(glint), RANGE(0, 1), DEFAULT(0),
      .help = "Play of light: sparkle in powder, shading on tumbling pieces, bright edges on shards." },
    { ROW(border_fade), RANGE(0, 0.5), DEFAULT(0),
      .help = "Particles fade out within this distance of the canvas's border, in picture heights." },
};
