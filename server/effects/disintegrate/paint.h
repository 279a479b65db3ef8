/* Colours as floats, for loops that vectorise. */
#pragma once

#include "effects/blend.h"
#include "effects/disintegrate/chance.h"

/* Premultiplied. */
struct paint {
    float r, g, b, a;
};

static inline struct paint paint_of(uint32_t pixel)
{
    return (struct paint){ (int)pixel_red(pixel), (int)pixel_green(pixel), (int)pixel_blue(pixel),
                           (int)pixel_alpha(pixel) };
}

/* No channel may come to more than 255. */
static inline uint32_t paint_pack(struct paint paint, float scale)
{
    return (uint32_t)(int)(paint.r * scale + 0.5F) | (uint32_t)(int)(paint.g * scale + 0.5F) << 8 |
           (uint32_t)(int)(paint.b * scale + 0.5F) << 16 | (uint32_t)(int)(paint.a * scale + 0.5F) << 24;
}
