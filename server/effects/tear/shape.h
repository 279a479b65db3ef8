/* The built-in masks. */
#pragma once

#include "effects/tear/grid.h"

/* Fills in the lanes, in rising order, and returns their number. A picture as the mask has one. */
int tear_shape_lanes(const struct tear *tear, const struct tear_layout *layout, struct interval *lanes);

/* The share of progress that passes before a lane starts to peel. */
float tear_shape_delay(const struct tear_layout *layout, int lane);

/* For each cell, about how far it is outside the hole; negative inside. */
void tear_shape_distances(const struct tear *tear, const struct tear_layout *layout,
                          const struct tear_grid *grid, float *distances);
