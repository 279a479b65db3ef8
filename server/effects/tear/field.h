/* The broad course of the torn edges. The shader that bakes them adds the detail. */
#pragma once

#include "effects/tear/grid.h"

/* Signed distances, negative on the side that tears away. Between the two edges lies the rim. */
struct tear_edges {
    float hole;  /* to the edge of the paper that stays */
    float print; /* to the edge of the picture that stays, which is also the flap's outline */
};

struct tear_field {
    struct tear_grid grid;
    struct tear_edges *edges; /* for each cell */
    float *alpha;             /* of the source, for each cell */
    float detail;             /* strength of the raggedness that is left to the shader */
    float slack;              /* how far the finished edges may stray from those of the nearest cell */
};

struct tear_field tear_field_new(const struct tear *tear, const struct tear_layout *layout,
                                 const struct stage *stage);

/* Takes in a new frame of the source. */
void tear_field_reload(struct tear_field *field, const struct stage *stage);
