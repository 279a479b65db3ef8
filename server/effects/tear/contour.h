/* Distances to a contour of a mask. */
#pragma once

#include "effects/tear/grid.h"

/*
 * For each cell, the distance to where `values` crosses `level`, negative where the value is lower. With no
 * crossing anywhere, every distance is huge. Returns about how long the contour is.
 */
float tear_contour_distances(const struct tear_grid *grid, const float *values, float level,
                             float *distances);
