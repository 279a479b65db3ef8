/* The uniforms of shaders/disintegrate/flight.glsl. */
#pragma once

#include "effects/disintegrate/scene.h"

#define RADIANS_PER_DEGREE ((float)M_PI / 180)

/* Binds its uniform block and that of the ramps for the next draw. `ramp` is RAMP_FLIGHT or RAMP_FLAKES. */
void flight_bind(const struct scene *scene, enum ramp_row ramp, float progress);

/* A quantity with randomness as the shaders take it. */
struct xy flight_quantity(struct span span, float scale);

/* Whether the quantities that PLAIN_FLIGHT leaves out are all 0. */
bool flight_is_plain(const struct disintegrate *params);
