/* The part of the picture that has not left yet. */
#pragma once

#include "effects/disintegrate/scene.h"

struct resting {
    const struct scene *scene;
    float progress, window;
    const struct ramp_stop *edge_ramp; /* NULL if the resting picture takes no edge colours */
    float edge_width, afterglow, flicker;
    int samples; /* across each pixel, in the direction in which the front travels */
};

struct resting resting_at(const struct scene *scene, float progress);

/* Replaces all of row `y` of the canvas. */
void resting_paint_row(const struct resting *resting, int y, uint8_t *row);
