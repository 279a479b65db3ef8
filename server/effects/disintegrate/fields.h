/* Smooth noise over the visible part of the picture, baked coarsely and read a row of pixels at a time. */
#pragma once

#include "effects/disintegrate/site.h"

enum field {
    FIELD_RAGS,    /* bends the front; about -0.5 to 0.5 */
    FIELD_MOTTLE,  /* finer patches for the edge colours; about -0.5 to 0.5 */
    FIELD_STRANDS, /* 1 along ridges that run downwind, 0 between them */
    FIELD_COUNT
};

struct fields {
    int shift; /* samples lie 1 << shift pixels apart */
    int columns, rows;
    float *samples[FIELD_COUNT]; /* NULL for one that the parameters do not use, which reads as 0 */
    float *blended;              /* room for one row of samples */
};

struct fields fields_bake(struct arena *arena, const struct site *site);

/* Row `y`, counted from the top of the visible part. */
void fields_read_row(const struct fields *fields, enum field field, int y, int width, float *out);
