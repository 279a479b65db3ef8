#include "effects/disintegrate/sums.h"

#include <math.h>
#include <stdlib.h>

enum { SUM_BITS = 16, SUM_MASK = 0xffff };

static int rising(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void settle_cell(struct sum *cell, const uint64_t carried[4])
{
    uint64_t totals[4], greatest = 1;
    for (int c = 0; c < 4; c++) {
        /* What carried out of the low half of a word went into its high half, where it does not belong. */
        totals[c] = cell->channels[c] + (carried[c] << SUM_BITS) - (c % 2 ? carried[c - 1] : 0);
        greatest = GREATER(greatest, totals[c]);
    }
    for (int c = 0; c < 4; c++)
        cell->channels[c] = (uint16_t)(totals[c] * SUM_MASK / greatest);
}

void sums_settle(struct sum *cells, uint32_t *carries, size_t count)
{
    qsort(carries, count, sizeof *carries, rising);
    for (size_t i = 0; i < count;) {
        uint32_t cell = carries[i] >> SUMS_CARRY_SHIFT;
        uint64_t carried[4] = { 0 };
        for (; i < count && carries[i] >> SUMS_CARRY_SHIFT == cell; i++)
            for (int c = 0; c < 4; c++)
                carried[c] += carries[i] >> c & 1;
        settle_cell(&cells[cell], carried);
    }
}

static inline uint32_t pack(int red, int green, int blue, int alpha, float scale)
{
    return (uint32_t)(int)(red * scale + 0.5F) | (uint32_t)(int)(green * scale + 0.5F) << 8 |
           (uint32_t)(int)(blue * scale + 0.5F) << 16 | (uint32_t)(int)(alpha * scale + 0.5F) << 24;
}

VECTORISED void sums_to_specks(const struct sum *cells, float full, struct image *out)
{
    uint32_t *restrict pixels = (uint32_t *)out->pixels;
    int count = out->width * out->height;
    for (int i = 0; i < count; i++) {
        const uint16_t *sums = cells[i].channels;
        pixels[i] = pack(sums[0], sums[1], sums[2], sums[3], 255 / GREATER((float)sums[3], full));
    }
}

enum { BLUR_WEIGHT = 6 };

static inline int blurred(const struct sum *cell, int width, int c)
{
    return 2 * cell->channels[c] + cell[-1].channels[c] + cell[1].channels[c] + cell[-width].channels[c] +
           cell[width].channels[c];
}

VECTORISED void sums_to_haze(const struct sum *cells, float full, struct image *out)
{
    uint32_t *restrict pixels = (uint32_t *)out->pixels;
    int width = out->width, count = width * out->height;
    float per_sum = 1 / (BLUR_WEIGHT * full);
    for (int i = 0; i < count; i++) {
        const struct sum *cell = cells + i;
        int alpha = blurred(cell, width, 3);
        float squared = alpha * per_sum * alpha * per_sum;
        pixels[i] = pack(blurred(cell, width, 0), blurred(cell, width, 1), blurred(cell, width, 2), alpha,
                         255 * per_sum / sqrtf(sqrtf(1 + squared * squared)));
    }
}
