#include "effects/disintegrate/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

struct sums_blur sums_blur_new(struct xy axis, float along, float across, int width)
{
    const float PEAK = 64, LEAST_WEIGHT = 5.5F;
    struct sums_blur blur = { .middle = (int)PEAK, .total = (int)PEAK };
    for (int y = 0; y <= SUMS_BLUR_REACH; y++) {
        for (int x = y > 0 ? -SUMS_BLUR_REACH : 1; x <= SUMS_BLUR_REACH; x++) {
            float u = (x * axis.x + y * axis.y) / along, v = (y * axis.x - x * axis.y) / across;
            float weight = PEAK * expf(-(u * u + v * v) / 2);
            if (weight < LEAST_WEIGHT)
                continue;
            blur.taps[blur.count++] = (struct sums_tap){ y * width + x, (int)weight };
            blur.total += 2 * (int)weight;
        }
    }
    return blur;
}

enum { CHUNK = 32 /* cells */ };

VECTORISED static void blur_chunk(const struct sum *cells, const struct sums_blur *blur, int count,
                                  int *restrict blurred)
{
    const uint16_t *level = (const uint16_t *)cells;
    for (int i = 0; i < 4 * count; i++)
        blurred[i] = blur->middle * level[i];
    for (const struct sums_tap *tap = blur->taps; tap < blur->taps + blur->count; tap++) {
        const uint16_t *before = (const uint16_t *)(cells - tap->offset);
        const uint16_t *after = (const uint16_t *)(cells + tap->offset);
        for (int i = 0; i < 4 * count; i++)
            blurred[i] += tap->weight * (before[i] + after[i]);
    }
}

VECTORISED static void saturate_softly(const int *restrict sums, float full, int count,
                                       uint32_t *restrict out)
{
    float per_sum = 1 / full;
    for (int i = 0; i < count; i++, sums += 4) {
        float squared = sums[3] * per_sum * sums[3] * per_sum;
        out[i] =
            pack(sums[0], sums[1], sums[2], sums[3], 255 * per_sum / sqrtf(sqrtf(1 + squared * squared)));
    }
}

/* Whether no tap of the blur finds anything. */
static bool blurs_to_nothing(const struct sum *cells, int width, int count)
{
    static const struct sum empty[CHUNK + 2 * SUMS_BLUR_REACH];
    size_t size = sizeof *cells * (size_t)(count + 2 * SUMS_BLUR_REACH);
    for (int y = -SUMS_BLUR_REACH; y <= SUMS_BLUR_REACH; y++)
        if (memcmp(cells + (y * width - SUMS_BLUR_REACH), empty, size) != 0)
            return false;
    return true;
}

void sums_to_haze(const struct sum *cells, const struct sums_blur *blur, float full, struct image *out)
{
    int blurred[4 * CHUNK] = { 0 }, total = out->width * out->height;
    for (int first = 0; first < total; first += CHUNK) {
        int count = LESSER(total - first, CHUNK);
        uint32_t *pixels = (uint32_t *)out->pixels + first;
        if (blurs_to_nothing(cells + first, out->width, count)) {
            memset(pixels, 0, sizeof *pixels * (size_t)count);
            continue;
        }
        blur_chunk(cells + first, blur, count, blurred);
        saturate_softly(blurred, full * blur->total, count, pixels);
    }
}
