/* Cracks that branch from the center. */
#pragma once

#include "effects/disintegrate/site.h"

/*
 * One row of the visible part. `keys` rises away from the center and from the cracks, to about 1. `reach` is
 * 1 on a crack and falls off beside it.
 */
void veins_row(const struct site *site, int y, float *keys, float *reach);
