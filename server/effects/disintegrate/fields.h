/* Smooth noise over the visible part of the picture. */
#pragma once

#include "effects/disintegrate/grid.h"

enum field {
    FIELD_RAGS,    /* bends the front; about -0.5 to 0.5 */
    FIELD_MOTTLE,  /* finer patches for the edge colours; about -0.5 to 0.5 */
    FIELD_STRANDS, /* 1 along ridges that run downwind, 0 between them */
    FIELD_COUNT
};

struct fields {
    struct grid grid;
    float *samples[FIELD_COUNT]; /* NULL for one that the parameters do not use */
};

struct fields fields_bake(struct arena *arena, const struct site *site);

/* Row `y`, counted from the top of the visible part. Returns `out`, or NULL for a field that is not used. */
const float *fields_read_row(const struct fields *fields, enum field field, int y, float *out);
