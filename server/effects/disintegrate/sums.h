/*
 * The sums that the splat adds up, and how they become pictures. A cell is four 16-bit sums of premultiplied
 * colour, added as two 32-bit words. Sums do not depend on the order of the adds, so a frame repeats exactly.
 */
#pragma once

#include "image/image.h"
#include "param/schema.h"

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

enum { SUMS_BLUR_REACH = 5 /* cells */ };

/* Weighs two cells: the one `offset` cells before the middle, and the one as far after it. */
struct sums_tap {
    int offset, weight;
};

struct sums_blur {
    int middle, total; /* weights */
    int count;
    struct sums_tap taps[2 * SUMS_BLUR_REACH * (SUMS_BLUR_REACH + 1)];
};

/* A Gaussian for rows of `width` cells. Its deviations, in cells, lie along and across the unit `axis`. */
struct sums_blur sums_blur_new(struct xy axis, float along, float across, int width);

/*
 * One pixel from each cell, blurred, and nearing opaque softly. Each row of `cells` starts and ends with
 * SUMS_BLUR_REACH empty cells, and that many rows and cells more of them lie before and after them all.
 */
void sums_to_haze(const struct sum *cells, const struct sums_blur *blur, float full, struct image *out);
