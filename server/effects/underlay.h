/*
 * What lies under an effect's shaded geometry, painted by the CPU. Copying pixels or enlarging a soft picture
 * takes llvmpipe ten times as long as a vectorised loop, and every shader is loaded by every worker.
 */
#pragma once

#include "gl/objects.h"

/* A small picture of something soft, such as a shadow. It ends at the centres of its outermost texels. */
struct haze {
    struct image image; /* premultiplied */
    float cell;         /* pixels a texel */
    int margin;         /* texels that lie to the left of the canvas, and above it */
};

struct underlay {
    /* Fills one row of pixels. NULL leaves them transparent. */
    void (*paint_row)(const void *subject, int y, uint8_t *row);
    const void *subject;
    const struct haze *haze; /* enlarged and laid over the rows; may be NULL */
    /* Paints over one row, after the haze. May be NULL. */
    void (*finish_row)(const void *subject, int y, uint8_t *row);
};

/* Replaces the whole of a GL_RGBA8 texture. */
void underlay_paint(struct underlay underlay, const struct gl_texture *texture);
