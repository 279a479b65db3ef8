/* Cubic Bezier pieces, the form that every curve is brought into. */
#pragma once

#include "base/buffer.h"

#include <cglm/struct.h>

struct cubic {
    vec3s points[4];
    bool detached; /* begins a new strand instead of continuing the piece before */
};

static inline void cubic_append(struct buffer *cubics, struct cubic cubic)
{
    buffer_append(cubics, &cubic, sizeof cubic);
}

/* from + way * share */
static inline vec3s vector_advance(vec3s from, vec3s way, float share)
{
    return glms_vec3_add(from, glms_vec3_scale(way, share));
}

static inline vec3s cubic_position(const struct cubic *cubic, float t)
{
    const vec3s *p = cubic->points;
    vec3s a = glms_vec3_lerp(p[0], p[1], t), b = glms_vec3_lerp(p[1], p[2], t);
    vec3s c = glms_vec3_lerp(p[2], p[3], t);
    return glms_vec3_lerp(glms_vec3_lerp(a, b, t), glms_vec3_lerp(b, c, t), t);
}

static inline vec3s cubic_velocity(const struct cubic *cubic, float t)
{
    const vec3s *p = cubic->points;
    vec3s a = glms_vec3_sub(p[1], p[0]), b = glms_vec3_sub(p[2], p[1]), c = glms_vec3_sub(p[3], p[2]);
    return glms_vec3_scale(glms_vec3_lerp(glms_vec3_lerp(a, b, t), glms_vec3_lerp(b, c, t), t), 3);
}

/* Three-point Gauss-Legendre quadrature: close for a gentle bend, rough for a whole loop. */
static inline float cubic_length(const struct cubic *cubic, float from, float to)
{
    const float spread = 0.38729833f, middle = (from + to) / 2, width = to - from;
    float sides = glms_vec3_norm(cubic_velocity(cubic, middle - spread * width)) +
                  glms_vec3_norm(cubic_velocity(cubic, middle + spread * width));
    return (5 * sides + 8 * glms_vec3_norm(cubic_velocity(cubic, middle))) * width / 18;
}

/* Whether the piece is a point, as far as floats of its magnitude can tell. */
static inline bool cubic_is_point(const struct cubic *cubic)
{
    const float least_share = 1e-6f, least_length = 1e-9f;
    return cubic_length(cubic, 0, 1) <= least_share * glms_vec3_norm(cubic->points[0]) + least_length;
}
