/* Pixels in memory. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

/*
 * sRGB, four bytes a pixel in the order R, G, B, A; rows from the top, without gaps. Alpha is premultiplied
 * everywhere except in the frames that encoders get.
 */
struct image {
    int width, height;
    uint8_t *pixels;
};

struct rect {
    int x, y, width, height;
};

static inline size_t image_size(const struct image *image)
{
    return (size_t)image->width * (size_t)image->height * 4;
}

static inline uint8_t *image_at(const struct image *image, int x, int y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

/* A transparent image. */
bool image_new(struct arena *arena, int width, int height, struct image *image, struct error *error);

bool image_is_opaque(const struct image *image);

/* `out` = `top` over `under`, with straight alpha; colour is 0 where alpha is. `under` may be NULL, and
 * `out` may be either of them. */
void image_compose(const struct image *top, const struct image *under, struct image *out);
