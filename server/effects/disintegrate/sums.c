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

/* The blur weighs three cells 1, 3, 1, down and then across. */
enum { BLUR_MIDDLE = 3, BLUR_WEIGHT = (BLUR_MIDDLE + 2) * (BLUR_MIDDLE + 2), BLUR_CHUNK = 256 };

VECTORISED static void blur_down(const struct sum *cells, int width, int count, int *restrict columns)
{
    const uint16_t *above = (const uint16_t *)(cells - width), *level = (const uint16_t *)cells;
    const uint16_t *below = (const uint16_t *)(cells + width);
    for (int i = 0; i < 4 * count; i++)
        columns[i] = above[i] + BLUR_MIDDLE * level[i] + below[i];
}

VECTORISED static void blur_across(const int *restrict columns, int count, int *restrict blurred)
{
    for (int i = 0; i < 4 * count; i++)
        blurred[i] = columns[i] + BLUR_MIDDLE * columns[i + 4] + columns[i + 8];
}

VECTORISED static void saturate_softly(const int *restrict blurred, float full, int count,
                                       uint32_t *restrict out)
{
    float per_sum = 1 / (BLUR_WEIGHT * full);
    for (int i = 0; i < count; i++, blurred += 4) {
        float squared = blurred[3] * per_sum * blurred[3] * per_sum;
        out[i] = pack(blurred[0], blurred[1], blurred[2], blurred[3],
                      255 * per_sum / sqrtf(sqrtf(1 + squared * squared)));
    }
}

void sums_to_haze(const struct sum *cells, float full, struct image *out)
{
    int columns[4 * (BLUR_CHUNK + 2)] = { 0 }, blurred[4 * BLUR_CHUNK] = { 0 };
    int total = out->width * out->height;
    for (int first = 0; first < total; first += BLUR_CHUNK) {
        int count = LESSER(total - first, BLUR_CHUNK);
        blur_down(cells + first - 1, out->width, count + 2, columns);
        blur_across(columns, count, blurred);
        saturate_softly(blurred, full, count, (uint32_t *)out->pixels + first);
    }
}
