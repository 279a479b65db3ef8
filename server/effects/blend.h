/* Blending premultiplied pixels without branches, so that the loops which do it vectorise. */
#pragma once

#include "base/macros.h"
#include "image/pixel.h"

enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS };

/* A share that is not negative as one channel of a pixel. More than 1 counts as 1. */
static inline uint32_t blend_level(float share)
{
    return (uint32_t)LESSER((int)(share * 255 + 0.5F), 255);
}

/* `weight` is that of `other`. Works on two channels at a time. */
static inline uint32_t blend_mix(uint32_t one, uint32_t other, uint32_t weight)
{
    const uint32_t pair = 0x00ff00ffU, halves = 0x00800080U, rest = WHOLE_WEIGHT - weight;
    uint32_t red_blue = (one & pair) * rest + (other & pair) * weight + halves;
    uint32_t green_alpha = (one >> 8 & pair) * rest + (other >> 8 & pair) * weight + halves;
    return (red_blue >> 8 & pair) | (green_alpha & ~pair);
}

/* The weight is rounded so that an opaque pixel stays exactly so. */
static inline uint32_t blend_over(uint32_t top, uint32_t under)
{
    return top + blend_mix(under, 0, pixel_alpha(top) + (pixel_alpha(top) >> 7));
}
