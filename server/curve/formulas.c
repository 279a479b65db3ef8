/* The curves given by a formula: helix, ellipse and sine. */
#include "curve/curve.h"

#include <math.h>

/* At 32 pieces a turn, the cubics stray from the formula by four millionths of its amplitude. */
enum { PIECES_PER_TURN = 32, MOST_TURNS = 200 };

#define LENGTH_RANGE RANGE(0, CURVE_MOST_COORDINATE)
#define SIGNED_LENGTH_RANGE RANGE(-CURVE_MOST_COORDINATE, CURVE_MOST_COORDINATE)

/* C(t) and its derivative. */
struct formula_point {
    vec3s position, velocity;
};

typedef struct formula_point formula(const void *fields, double t);

static void outline_formula(formula *evaluate, const void *fields, double turns, struct buffer *cubics)
{
    int count = (int)CLAMP(ceil(fabs(turns) * PIECES_PER_TURN), 1, MOST_TURNS * PIECES_PER_TURN);
    float handle = 1.0f / 3 / count;
    struct formula_point from = evaluate(fields, 0);
    for (int i = 1; i <= count; i++) {
        struct formula_point to = evaluate(fields, (double)i / count);
        struct cubic cubic = { .points = { from.position,
                                           vector_advance(from.position, from.velocity, handle),
                                           vector_advance(to.position, to.velocity, -handle), to.position } };
        cubic_append(cubics, cubic);
        from = to;
    }
}

static struct pair helix_top(const struct helix *helix)
{
    return isnan(helix->top_radius.first) ? helix->radius : helix->top_radius;
}

static struct formula_point helix_at(const void *fields, double t)
{
    const struct helix *helix = fields;
    struct pair top = helix_top(helix);
    double rate = 2 * M_PI * helix->turns, cosine = cos(rate * t), sine = sin(rate * t);
    double x_flare = top.first - helix->radius.first, z_flare = top.second - helix->radius.second;
    double x_radius = helix->radius.first + x_flare * t, z_radius = helix->radius.second + z_flare * t;
    return (struct formula_point){
        { { x_radius * cosine, helix->height * t, z_radius * sine } },
        { { x_flare * cosine - x_radius * rate * sine, helix->height,
            z_flare * sine + z_radius * rate * cosine } },
    };
}

static void helix_outline(const void *fields, struct buffer *cubics)
{
    outline_formula(helix_at, fields, ((const struct helix *)fields)->turns, cubics);
}

/* As thick as leaves daylight between the coils and down the middle. */
static float helix_fitting_radius(const void *fields)
{
    const float gap_share = 0.33f, coil_share = 0.24f, height_share = 0.025f;
    const struct helix *helix = fields;
    struct pair bottom = helix->radius, top = helix_top(helix);
    float flare = fminf(fabsf(top.first - bottom.first), fabsf(top.second - bottom.second));
    float coil = fmaxf(fmaxf(bottom.first, bottom.second), fmaxf(top.first, top.second));
    float radius = fmaxf(coil_share * coil, height_share * fabsf(helix->height));
    float gap = hypotf(helix->height, flare) / fmaxf(fabsf(helix->turns), 1);
    return gap > 0 && coil > 0 && fabsf(helix->turns) > 1 ? fminf(radius, gap_share * gap) : radius;
}

/* Undoes the torsion, taken at the mean radius. */
static struct print_layout helix_print_layout(const void *fields)
{
    const struct helix *helix = fields;
    struct pair top = helix_top(helix);
    float coil = (helix->radius.first + helix->radius.second + top.first + top.second) / 4;
    float length = hypotf(helix->height, 2 * GLM_PIf * helix->turns * coil);
    return (struct print_layout){ coil > 0 && length > 0 ? helix->turns * helix->height / length : 0,
                                  helix->turns > 0 };
}

static const struct param helix_params[] = {
    { FIELD(struct helix, radius), LENGTH_RANGE, DEFAULT(1), .common = true,
      .help = "Radius of the coil at its bottom, or [x, z] for an elliptical coil." },
    { FIELD(struct helix, top_radius), LENGTH_RANGE,
      .help = "Radius at the top, or [x, z]; a different one makes a cone. Unset, it is `radius`." },
    { FIELD(struct helix, height), SIGNED_LENGTH_RANGE, DEFAULT(2), .common = true,
      .help = "Rise from the first end to the last. 0 with a `top_radius` makes a flat spiral." },
    { FIELD(struct helix, turns), RANGE(-MOST_TURNS, MOST_TURNS), DEFAULT(4), .common = true,
      .help = "Number of coils. A negative number winds the other way." },
};

const struct curve_type curve_helix = {
    .schema = { SCHEMA("helix", struct helix, helix_params), .keyframed = true,
                .help = "A coil that winds up the y axis." },
    .outline = helix_outline,
    .fitting_radius = helix_fitting_radius,
    .print_layout = helix_print_layout,
    .back = { { -1, 0, 0 } },
    .best_yaw = 72, /* from the front, its last end would point at the viewer */
};

static struct formula_point ellipse_at(const void *fields, double t)
{
    const struct ellipse *ellipse = fields;
    double rate = ellipse->sweep * M_PI / 180, cosine = cos(rate * t), sine = sin(rate * t);
    return (struct formula_point){ { { ellipse->a * cosine, ellipse->b * sine, 0 } },
                                   { { -ellipse->a * rate * sine, ellipse->b * rate * cosine, 0 } } };
}

static void ellipse_outline(const void *fields, struct buffer *cubics)
{
    outline_formula(ellipse_at, fields, ((const struct ellipse *)fields)->sweep / 360, cubics);
}

static const struct param ellipse_params[] = {
    { FIELD(struct ellipse, a), LENGTH_RANGE, DEFAULT(1), .common = true, .help = "Half the width." },
    { FIELD(struct ellipse, b), LENGTH_RANGE, DEFAULT(2), .common = true, .help = "Half the height." },
    { FIELD(struct ellipse, sweep), RANGE(-360, 360), DEFAULT(360), .common = true,
      .help = "Degrees of arc, anticlockwise from the right. 360 closes the ring." },
};

const struct curve_type curve_ellipse = {
    .schema = { SCHEMA("ellipse", struct ellipse, ellipse_params), .keyframed = true,
                .help = "A ring or an arc in the xy plane." },
    .outline = ellipse_outline,
    .back = { { 0, 0, -1 } },
};

static struct formula_point sine_at(const void *fields, double t)
{
    const struct sine *sine = fields;
    double rate = (double)sine->frequency * sine->length, angle = rate * t + sine->phase * M_PI / 180;
    return (struct formula_point){ { { sine->length * t, sine->amplitude * sin(angle), 0 } },
                                   { { sine->length, sine->amplitude * rate * cos(angle), 0 } } };
}

static double sine_waves(const void *fields)
{
    const struct sine *sine = fields;
    return (double)sine->frequency * sine->length / (2 * M_PI);
}

static void sine_outline(const void *fields, struct buffer *cubics)
{
    outline_formula(sine_at, fields, sine_waves(fields), cubics);
}

static bool sine_check(const void *fields, struct keyframes *keyframes, struct error *error)
{
    double waves = curve_most_over_time(sine_waves, fields, keyframes);
    if (waves > MOST_TURNS)
        return error_at(error, ERROR_INVALID_VALUE, "/frequency",
                        "This frequency and length make %.0f waves; the most is %d.", ceil(waves),
                        MOST_TURNS);
    return true;
}

static const struct param sine_params[] = {
    { FIELD(struct sine, amplitude), SIGNED_LENGTH_RANGE, DEFAULT(1), .common = true,
      .help = "Height of a crest above the x axis." },
    { FIELD(struct sine, frequency), RANGE(0, 100), DEFAULT(1), .common = true,
      .help = "Radians of the wave per unit of x. The whole length holds at most 200 waves." },
    { FIELD(struct sine, phase), RANGE(-3600, 3600), DEFAULT(0),
      .help = "Degrees of the wave at x = 0. Keyframe it from 0 to 360 for a travelling wave." },
    { FIELD(struct sine, length), RANGE(0.001, 1000), DEFAULT(6.283185), .help = "Extent along x." },
};

const struct curve_type curve_sine = {
    .schema = { SCHEMA("sine", struct sine, sine_params), .keyframed = true, .check = sine_check,
                .help = "A wave along the x axis." },
    .outline = sine_outline,
    .back = { { 0, 0, -1 } },
};
