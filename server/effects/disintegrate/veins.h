/* Cracks that branch from the center. */
#pragma once

#include "effects/disintegrate/grid.h"

struct veins {
    const struct site *site;
    struct grid grid;
    int traced;                  /* rows of samples so far */
    float *keys[2], *reaches[2]; /* the last two of them, by their parity */
};

struct veins veins_new(struct arena *arena, const struct site *site);

/*
 * The rows of the visible part, in turn. `keys` rises away from the center and from the cracks, to about 1.
 * `reach` is 1 on a crack and falls off beside it.
 */
void veins_read_row(struct veins *veins, int y, float *keys, float *reach);
