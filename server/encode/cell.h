/* A square of pixels that one block of 4:2:0 colour covers, copied out so that loops over it have one length.
 */
#pragma once

#include "base/macros.h"
#include "image/image.h"
#include "image/pixel.h"

enum { CELL_SIDE = 8, CELL_PIXELS = CELL_SIDE * CELL_SIDE };

struct cell {
    uint32_t pixels[CELL_PIXELS];
};

/* The cell whose corner is at (x, y). Past the image's edge, the last pixels repeat. */
static inline void cell_read(const struct image *image, int x, int y, struct cell *cell)
{
    for (int row = 0; row < CELL_SIDE; row++) {
        const uint8_t *from = image_at(image, x, LESSER(y + row, image->height - 1));
        uint32_t *to = cell->pixels + (size_t)row * CELL_SIDE;
        if (x + CELL_SIDE <= image->width)
            memcpy(to, from, CELL_SIDE * sizeof *to);
        else
            for (int i = 0; i < CELL_SIDE; i++)
                to[i] = pixel_load(from, LESSER(i, image->width - 1 - x));
    }
}

/* Leaves out what lies past the image's edge. */
static inline void cell_write(struct image *image, int x, int y, const struct cell *cell)
{
    for (int row = 0; row < LESSER(CELL_SIDE, image->height - y); row++) {
        const uint32_t *from = cell->pixels + (size_t)row * CELL_SIDE;
        if (x + CELL_SIDE <= image->width)
            memcpy(image_at(image, x, y + row), from, CELL_SIDE * sizeof *from);
        else
            memcpy(image_at(image, x, y + row), from, (size_t)(image->width - x) * sizeof *from);
    }
}
