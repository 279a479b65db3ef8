/* A pixel as one number, red in its lowest byte, which lets loops over pixels vectorise well. */
#pragma once

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are loaded as little-endian numbers");

enum { PIXEL_OPAQUE = 255 };

static inline uint32_t pixel_load(const uint8_t *pixels, size_t index)
{
    uint32_t pixel;
    memcpy(&pixel, pixels + index * 4, sizeof pixel);
    return pixel;
}

static inline void pixel_store(uint8_t *pixels, size_t index, uint32_t pixel)
{
    memcpy(pixels + index * 4, &pixel, sizeof pixel);
}

static inline uint32_t pixel_red(uint32_t pixel)
{
    return pixel & 0xff;
}

static inline uint32_t pixel_green(uint32_t pixel)
{
    return pixel >> 8 & 0xff;
}

static inline uint32_t pixel_blue(uint32_t pixel)
{
    return pixel >> 16 & 0xff;
}

static inline uint32_t pixel_alpha(uint32_t pixel)
{
    return pixel >> 24;
}

/* The rounded mean of four pixels: two places in each of two rows. */
static inline uint32_t pixel_mean(const uint8_t *upper, const uint8_t *lower, size_t left, size_t right)
{
    const uint32_t pair = 0x00ff00ffU;
    const uint32_t pixels[] = { pixel_load(upper, left), pixel_load(upper, right), pixel_load(lower, left),
                                pixel_load(lower, right) };
    uint32_t red_blue = 0x00020002U, green_alpha = red_blue;
    for (size_t i = 0; i < 4; i++) {
        red_blue += pixels[i] & pair;
        green_alpha += pixels[i] >> 8 & pair;
    }
    return (red_blue >> 2 & pair) | (green_alpha << 6 & ~pair);
}
