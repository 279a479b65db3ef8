/* The uniforms of shaders/disintegrate/flight.glsl. */
#pragma once

#include "effects/disintegrate/scene.h"

/* Sets them, and the scene's, in the current program. `ramp` is RAMP_FLIGHT or RAMP_FLAKES. */
void flight_set_uniforms(const struct scene *scene, enum ramp_row ramp, float progress);

/* Whether the quantities that PLAIN_FLIGHT leaves out are all 0. */
bool flight_is_plain(const struct disintegrate *params);

static inline float flight_longest_life(const struct disintegrate *params)
{
    return params->lifetime * params->linger;
}
