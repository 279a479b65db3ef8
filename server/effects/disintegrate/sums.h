/*
 * The sums that the splat adds up. A cell is four 16-bit sums of premultiplied colour, added as two 32-bit
 * words. Sums do not depend on the order of the adds, so a frame repeats exactly.
 */
#pragma once

#include "image/image.h"

struct sum {
    uint32_t red_green, blue_alpha; /* each from the lowest bits up */
};

enum { SUM_BITS = 16, SUM_MASK = 0xffff };

enum {
    SUMS_BLOCK = 16, /* cells of a row that are passed over together when all are empty */
    SUMS_CARRY_SHIFT =
        4 /* a carry is its cell's index shifted up, over a bit for each channel that overflowed */
};

/* Cells over the canvas. */
struct sums_grid {
    int side;   /* of a cell, in pixels */
    int height; /* of the canvas, in pixels */
    int pitch;  /* cells from one row to the next; whole blocks */
    int corner; /* the index of the cell at the canvas's corner */
    int end;    /* the index after the last cell that belongs to the grid */
    float full; /* the alpha sum that makes a cell opaque */
};

static inline bool sums_block_is_empty(const struct sum *cells)
{
    const uint32_t *words = (const uint32_t *)cells;
    uint32_t any = 0;
    for (int i = 0; i < 2 * SUMS_BLOCK; i++)
        any |= words[i];
    return any == 0;
}

/*
 * Makes the cells that overflowed right again: each gets the colour of its true sums, at the greatest alpha
 * that fits. Sorts `carries`, among which 0 stands for none.
 */
void sums_settle(struct sum *cells, uint32_t *carries, size_t count);

/* A grid for sharp specks, from cell 0 on. */
struct sums_grid sums_speck_grid(int width, int height, int side);

/* Lays the specks over `row`, which is row `y` of the canvas. A cell is emptied with its last row. */
void sums_lay_specks(struct sum *cells, const struct sums_grid *grid, int y, const struct image *row);
