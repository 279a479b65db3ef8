/* What ordered dithering needs, with or without a palette. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Bayer's matrix, 2^bits a side, in 256ths. Its short period suits LZW and deflate. */
static inline int screen_threshold(int x, int y, int bits)
{
    int order = 0;
    for (int bit = 0; bit < bits; bit++)
        order = order << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (2 * order + 1) << (7 - 2 * bits);
}

/* Draws a threshold towards one half, so that only `swing` 256ths of the range are dithered. */
static inline uint8_t screen_narrowed(int threshold, int swing)
{
    return (uint8_t)(128 + (threshold - 128) * swing / 256);
}

/* Tells dust from a smooth veil, such as a shadow, by the alpha of a pixel and of the four beside it. */
static inline bool screen_is_dust(int alpha, int left, int right, int above, int below)
{
    enum { ROUGHNESS = 12 };
    return abs(2 * alpha - left - right) + abs(2 * alpha - above - below) >= ROUGHNESS;
}
