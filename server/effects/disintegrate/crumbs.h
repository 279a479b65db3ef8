/* Noise of the grain's size, which makes the front crumble. */
#pragma once

#include "effects/disintegrate/site.h"

/* Smooth lumps over a corner of the visible part, which the rest mirrors: they are too small for it to show.
 */
struct crumbs {
    const struct site *site;
    int side;     /* of that corner, in pixels */
    int width;    /* of a row of `lumps`, which may hold the corner and its mirror image */
    float *lumps; /* NULL for pixel art, whose crumbs are its blocks */
};

struct crumbs crumbs_new(struct arena *arena, const struct site *site);

/* Row `y` of the visible part, from about 0 to 1. */
void crumbs_read_row(const struct crumbs *crumbs, int y, float *out);

/* The same with one number for each cell of the grain grid. */
void crumbs_draw_lots(const struct site *site, int purpose, int y, float *out);
