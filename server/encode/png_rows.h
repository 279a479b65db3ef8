/* The pixel data of a PNG: rows, filtered and deflated to suit their content. */
#pragma once

#include "encode/deflater.h"

/* Rows without gaps. */
struct raster {
    const uint8_t *data;
    int width, height;
    int channels; /* bytes a pixel: 1 for palette indices, 3 or 4 */
};

struct png_rows;

struct png_rows *png_rows_new(struct arena *arena);

/* Adds the next rows of a picture to a stream; `last` ends it. */
void png_rows_add(struct png_rows *rows, struct raster raster, struct deflater *deflater, bool last);
