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

/* Writes one index for each pixel of `area`, row by row without gaps. */
void dither_map(struct dither *dither, const struct image *image, struct rect area, uint8_t *indices);

/* Whether a noticeable part of `image` has colours far from any that the palette was chosen for. */
bool dither_is_at_a_loss(struct dither *dither, const struct image *image);
