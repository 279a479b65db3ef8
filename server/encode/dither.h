/*
 * Pixels to palette indices. An index depends only on the pixel's value and its place on the canvas, so what
 * stands still in a clip keeps its indices from frame to frame.
 */
#pragma once

#include "encode/palette.h"

struct dither;

/* Holds lookup tables that fill as they are used: make one for each `struct encoding`, and keep it. */
struct dither *dither_new(struct arena *arena, const struct palette *palette, int quality);

/* Writes one index for each pixel of `area`, row by row without gaps. */
void dither_map(struct dither *dither, const struct image *image, struct rect area, uint8_t *indices);
