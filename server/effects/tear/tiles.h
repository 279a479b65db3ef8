/* The canvas cut into square tiles by what happens to them, so that only those near a torn edge cost much. */
#pragma once

#include "effects/tear/field.h"

enum tear_tile { TEAR_TILE_WHOLE, TEAR_TILE_EDGE, TEAR_TILE_HOLE };

/* Edge tiles or hole tiles that lie side by side, in canvas pixels. */
struct tear_run {
    enum tear_tile kind;
    struct rect area;
    int start; /* of an edge run, where it would begin if all of them were laid end to end */
};

struct tear_tiles {
    int side;                    /* pixels */
    const struct tear_run *runs; /* in reading order */
    int run_count;
    int *first_runs; /* for each row of tiles, and once more for the end */
    int edge_length; /* of all edge runs */
};

/* Edge tiles cover everything within `hole_reach` of the hole's edge and `print_reach` of the print's. */
struct tear_tiles tear_tiles_new(struct arena *arena, const struct tear_layout *layout,
                                 const struct tear_field *field, float hole_reach, float print_reach);
