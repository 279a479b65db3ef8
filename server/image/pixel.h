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
