/* Smooth values that are sampled coarsely and read a row of pixels at a time. */
#pragma once

#include "effects/disintegrate/site.h"

/* Where samples lie over the visible part. The first is on its first pixel, and the last beyond its last. */
struct grid {
    int shift; /* they are 1 << shift pixels apart */
    int columns, rows;
    float *blended; /* room for one row of them */
};

struct grid grid_new(struct arena *arena, const struct site *site, int shift);

/* The length of a row of pixels that grid_read_row fills, which is a little more than the visible part's. */
int grid_row_room(const struct site *site);

/* Row `y` of the visible part, from the rows of samples numbered `y >> shift` and one more. */
void grid_read_row(const struct grid *grid, const float *above, const float *below, int y, float *out);
