/*
 * The sums that the splat adds up, and how they become pictures. A cell is four 16-bit sums of premultiplied
 * colour, added as two 32-bit words. Sums do not depend on the order of the adds, so a frame repeats exactly.
 */
#pragma once

#include "image/image.h"

struct sum {
    uint16_t channels[4];
};

/* A carry is its cell's index shifted up by this much, over one bit for each channel that overflowed. */
enum { SUMS_CARRY_SHIFT = 4 };

/*
 * Makes the cells that overflowed right again: each gets the colour of its true sums, at the greatest alpha
 * that fits. Sorts `carries`.
 */
void sums_settle(struct sum *cells, uint32_t *carries, size_t count);

/* One pixel from each cell. A cell is opaque from an alpha sum of `full` up. */
void sums_to_specks(const struct sum *cells, float full, struct image *out);

/*
 * The same, blurred, and nearing opaque softly. Each row of `cells` starts and ends with an empty cell, and
 * a row and one cell more of empty cells lie before and after them all.
 */
void sums_to_haze(const struct sum *cells, float full, struct image *out);
