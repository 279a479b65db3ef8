/* What the three layers of a frame share: the resting picture, the powder and the pieces. */
#pragma once

#include "effects/disintegrate/schedule.h"

/* See shaders/disintegrate/ramps.glsl. */
enum ramp_row { RAMP_EDGE, RAMP_FLIGHT, RAMP_FLAKES, RAMP_COUNT };

enum { RAMP_STOPS = 255 };

/* The bindings of the uniform blocks. */
enum { FLIGHT_BLOCK, RAMPS_BLOCK, SPLAT_BLOCK };

struct ramp_stop {
    uint32_t tint; /* a premultiplied pixel */
    float opacity;
    uint32_t padding[2]; /* by the rules of std140 */
};

struct scene {
    struct site site;
    struct schedule schedule;
    struct ramp_stop ramps[RAMP_COUNT][RAMP_STOPS];
    GLuint ramp_buffer, flight_buffer; /* uniform blocks */
};

/* Once the site is set. */
void scene_paint_ramps(struct scene *scene);

/* How long before it leaves a place takes the edge colours. It grows from 0, so the first frame is untouched.
 */
float scene_edge_width(const struct scene *scene, float progress);
