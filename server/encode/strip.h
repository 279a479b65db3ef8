/*
 * A short part of a row, copied out with the pixels around it for dithering. At the image's edge a pixel is
 * its own neighbour.
 */
#pragma once

#include "base/macros.h"
#include "image/image.h"
#include "image/pixel.h"

enum { STRIP = 64 }; /* the most pixels in one */

/* What lies past `length` is left from earlier. A loop may run over that too, and then needs no scalar tail.
 */
struct strip {
    int x, y, length;
    uint32_t row[STRIP + 2], above[STRIP], below[STRIP]; /* `row` starts one pixel to the left */
};

/* Steps a zeroed strip through `area`, row by row. False after the last. */
static inline bool strip_next(struct strip *strip, struct rect area)
{
    int right = area.x + area.width;
    strip->x += strip->length;
    if (strip->length == 0 || strip->x == right) {
        strip->y = strip->length == 0 ? area.y : strip->y + 1;
        strip->x = area.x;
    }
    strip->length = LESSER(right - strip->x, STRIP);
    return strip->length > 0 && strip->y < area.y + area.height;
}

/* A copy of the usual length is a few instructions rather than a call. */
static inline void strip_copy(const struct strip *strip, void *to, const void *from, size_t pixel_size)
{
    if (strip->length == STRIP)
        memcpy(to, from, STRIP * pixel_size);
    else
        memcpy(to, from, (size_t)strip->length * pixel_size);
}

static inline void strip_read_row(struct strip *strip, const struct image *image)
{
    const uint8_t *row = image_at(image, 0, strip->y);
    strip->row[0] = pixel_load(row, GREATER(strip->x - 1, 0));
    strip_copy(strip, strip->row + 1, image_at(image, strip->x, strip->y), sizeof *strip->row);
    strip->row[strip->length + 1] = pixel_load(row, LESSER(strip->x + strip->length, image->width - 1));
}

static inline void strip_read_above_and_below(struct strip *strip, const struct image *image)
{
    int above = GREATER(strip->y - 1, 0), below = LESSER(strip->y + 1, image->height - 1);
    strip_copy(strip, strip->above, image_at(image, strip->x, above), sizeof *strip->above);
    strip_copy(strip, strip->below, image_at(image, strip->x, below), sizeof *strip->below);
}
