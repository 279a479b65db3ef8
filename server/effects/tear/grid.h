/* A grid of square cells over the picture, on which the broad shape of a tear is worked out. */
#pragma once

#include "effects/tear/layout.h"

struct tear_grid {
    int cell; /* pixels a side */
    int columns, rows;
    float step; /* the side of a cell as a length */
};

/* The finest grid of whole pixels that has at most `most_cells` across the shorter side. */
struct tear_grid tear_grid_of(const struct tear_layout *layout, int most_cells);

/* Each cell's mean alpha or brightness, from 0 to 1. The grid lies over `area` of the image. */
void tear_grid_alpha(const struct tear_grid *grid, const struct image *image, struct rect area, float *means);
void tear_grid_brightness(const struct tear_grid *grid, const struct image *image, struct rect area,
                          float *means);

static inline int tear_grid_count(const struct tear_grid *grid)
{
    return grid->columns * grid->rows;
}

/* The place of a cell's centre. */
static inline struct xy tear_grid_place(const struct tear_grid *grid, int column, int row)
{
    return (struct xy){ (column + 0.5F) * grid->step, (row + 0.5F) * grid->step };
}
