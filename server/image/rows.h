/* Pictures travel from a decoder to the canvas one row at a time, so that none is held whole needlessly. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"
#include "image/pixel.h"

/* Four channels a pixel. Alpha is straight. */
enum row_layout {
    ROWS_RGBA8,
    ROWS_RGBA16, /* in the machine's byte order */
    ROWS_CMYK8,  /* 255 is no ink */
};

struct row_sink {
    void (*take)(void *receiver, const uint8_t *row);
    void *receiver;
};

static inline size_t row_size(enum row_layout layout, int width)
{
    return (size_t)width * (layout == ROWS_RGBA16 ? 8 : 4);
}

static inline void rows_send(struct row_sink sink, const uint8_t *first, size_t stride, int count)
{
    for (int y = 0; y < count; y++)
        sink.take(sink.receiver, first + (size_t)y * stride);
}

/* The nearest of the steps 0 to `most`, for a value between 0 and 1. Unlike lroundf, it vectorises. */
static inline uint32_t quantise(float value, float most)
{
    return (int)(CLAMP(value, 0.0f, 1.0f) * (2 * most) + 1) >> 1;
}

/* a * b / 255, rounded. */
static inline uint32_t multiply_bytes(uint32_t a, uint32_t b)
{
    uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}
