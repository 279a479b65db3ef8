/* The uniforms of shaders/disintegrate/flight.glsl. */
#pragma once

#include "effects/disintegrate/scene.h"

/* Sets them, and the scene's, in the current program. `ramp` is RAMP_FLIGHT or RAMP_FLAKES. */
void flight_set_uniforms(const struct scene *scene, enum ramp_row ramp, float progress);

static inline float flight_longest_life(const struct disintegrate *params)
{
    return params->lifetime * params->linger;
}
