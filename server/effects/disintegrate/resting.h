/* The part of the picture that has not left yet. */
#pragma once

#include "effects/disintegrate/scene.h"

/* Replaces all of the scene's canvas, and leaves it bound. */
void resting_draw(struct scene *scene, float progress);
