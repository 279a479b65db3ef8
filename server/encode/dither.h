/*
 * Pixels to palette indices. An index depends only on the pixel's place on the canvas, its value and the
 * values of the four pixels beside it, so what stands still in a clip keeps its indices from frame to frame.
 */
#pragma once

#include "encode/palette.h"

struct dither;

/*
 * Holds lookup tables that fill as they are used: make one for each `struct encoding`, and keep it. A lower
 * `quality`, from 1 to 100, dithers colours less, which bands more and compresses better.
 */
struct dither *dither_new(struct arena *arena, const struct palette *palette, int quality);

/* Counts of pixels. */
struct misfit {
    uint32_t strange; /* far from the colours that the palette was chosen for, bar the rarest */
    uint32_t glaring; /* of those, far from the rarest too */
};

static inline struct misfit misfit_sum(struct misfit a, struct misfit b)
{
    return (struct misfit){ a.strange + b.strange, a.glaring + b.glaring };
}

/* Writes one index for each pixel of `area`, row by row without gaps. */
struct misfit dither_map(struct dither *dither, const struct image *image, struct rect area,
                         uint8_t *indices);

/* Appends a uint32_t for each glaring pixel: its place, counted row by row. */
void dither_list_glaring(struct dither *dither, const struct image *image, struct buffer *places);
