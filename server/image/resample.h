/* Sinks that scale straight RGBA rows onto a canvas, premultiplied. */
#pragma once

#include "image/picture.h"
#include "image/rows.h"

/* Where results go, in the direction that the source is stored. Steps are in bytes and turn it upright. */
struct destination {
    uint8_t *origin;
    ptrdiff_t step_x, step_y;
    int width, height;
};

struct resampling {
    int width, height; /* of the rows that will come */
    bool opaque;
    struct crop from; /* in those rows' pixels */
    struct destination to;
};

/* Copies the nearest pixel, which is exact when nothing is scaled. */
struct row_sink resample_nearest(struct arena *arena, const struct resampling *resampling);

/* A Lanczos filter. It holds a few rows at a time, however tall the source is. */
bool resample_lanczos(struct arena *arena, const struct resampling *resampling, struct row_sink *sink,
                      struct error *error);

/* Stores one finished row. */
void destination_write(const struct destination *to, int y, const uint8_t *row);
