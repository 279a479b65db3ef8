/* The curves that a request can describe. Axes are right-handed with y up. */
#pragma once

#include "curve/cubic.h"
#include "param/schema.h"

enum { CURVE_MOST_COORDINATE = 1000000 };

struct helix {
    struct pair radius, top_radius; /* along x and z; `top_radius` may be unset */
    float height, turns;
};

struct ellipse {
    float a, b, sweep;
};

struct sine {
    float amplitude, frequency, phase, length;
};

struct bezier {
    struct list points; /* struct xyz */
};

struct hermite_tangents {
    struct xyz in, out; /* either may be unset */
};

struct hermite {
    struct list points;   /* struct xyz */
    struct list tangents; /* struct hermite_tangents */
    bool closed;
};

struct svg_path {
    const char *d;
};

/* How a picture must lie on the tube to read upright from outside. */
struct print_layout {
    float twist;   /* turns against the twist-free frame, over the whole length */
    bool reversed; /* turned by half a turn, since the curve runs to the left */
};

struct curve_type {
    struct schema schema; /* first, so that a bound variant leads back to its type */
    void (*outline)(const void *fields, struct buffer *cubics);
    /* Optional: the tube radius that suits this curve better than one judged by size and length. */
    float (*fitting_radius)(const void *fields);
    /* Optional. */
    struct print_layout (*print_layout)(const void *fields);
    /* Where the tube's seam faces at its start: away from the viewer, and never along the curve. */
    vec3s back;
    float best_yaw; /* degrees to the right from which it is best seen, if it is round from above */
};

extern const struct curve_type curve_helix, curve_ellipse, curve_sine, curve_bezier, curve_hermite,
    curve_path;

/* The schemas of all types, ending with NULL. */
extern const struct schema *const curve_schemas[];

static inline const struct curve_type *curve_type_of(const struct variant *curve)
{
    return (const struct curve_type *)curve->schema;
}

static inline vec3s vector_of(struct xyz point)
{
    return (vec3s){ { point.x, point.y, point.z } };
}

struct curve_size {
    double length; /* within a few percent; exactly 0 for a curve that has none */
    int pieces;
};

/* Much quicker than tracing. */
struct curve_size curve_measure(const struct variant *curve);

/* The most that `measure` gives at a few moments of an animation. Leaves the keyframes at progress 0. */
double curve_most_over_time(double (*measure)(const void *fields), const void *fields,
                            struct keyframes *keyframes);
