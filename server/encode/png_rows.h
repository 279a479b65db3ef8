/* The pixel data of a PNG: rows, filtered and deflated to suit their content. */
#pragma once

#include "base/buffer.h"

/* Rows without gaps. */
struct raster {
    const uint8_t *data;
    int width, height;
    int channels; /* bytes a pixel: 1 for palette indices, 3 or 4 */
};

struct png_rows;

struct png_rows *png_rows_new(struct arena *arena);

/* Starts a zlib stream, which is appended to `out` as it grows. The caller may empty `out` between calls. */
void png_rows_begin(struct png_rows *rows, struct buffer *out);

/* The next rows of the picture; `last` ends the stream. */
void png_rows_add(struct png_rows *rows, struct raster raster, bool last);
