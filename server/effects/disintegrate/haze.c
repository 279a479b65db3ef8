#include "effects/disintegrate/haze.h"

#include "effects/disintegrate/paint.h"

#include <math.h>

enum { MIDDLE_WEIGHT = 64 };

/* The haze starts a cell before the canvas, and empty rows lie above and below it for the taps. */
enum { MARGIN = 1, SPARE_ROWS = HAZE_REACH + 1 };

struct haze_blur haze_blur_new(const struct stage *stage, int start, int side)
{
    int columns = (stage->width + side - 1) / side + 2 * MARGIN,
        rows = (stage->height + side - 1) / side + 2 * MARGIN;
    int pitch = (columns + HAZE_REACH + SUMS_BLOCK - 1) / SUMS_BLOCK * SUMS_BLOCK;
    int count = (rows + 2 * SPARE_ROWS) * pitch;
    struct image image = { pitch, rows, NULL };
    image.pixels = arena_alloc(stage->arena, image_size(&image));
    return (struct haze_blur){
        .grid = { side, stage->height, pitch, start + (SPARE_ROWS + MARGIN) * pitch + MARGIN, start + count,
                  0 },
        .used = ARENA_ARRAY(stage->arena, uint8_t, count / SUMS_BLOCK),
        .haze = { image, side, MARGIN },
    };
}

void haze_blur_aim(struct haze_blur *blur, struct xy axis, float along, float across)
{
    const float LEAST_WEIGHT = 5.5F;
    blur->total_weight = MIDDLE_WEIGHT;
    for (int y = 0; y <= HAZE_REACH; y++) {
        for (int x = y > 0 ? -HAZE_REACH : 1; x <= HAZE_REACH; x++) {
            float u = (x * axis.x + y * axis.y) / along, v = (y * axis.x - x * axis.y) / across;
            float weight = MIDDLE_WEIGHT * expf(-(u * u + v * v) / 2);
            if (weight < LEAST_WEIGHT)
                continue;
            blur->taps[blur->tap_count++] = (struct haze_tap){ y * blur->grid.pitch + x, (uint32_t)weight };
            blur->total_weight += 2 * (int)weight;
            blur->reach = y;
        }
    }
}

/* Written as a vector because GCC turns the plain loops over taps and words inside out, and runs them scalar.
 */
typedef uint32_t lanes __attribute__((vector_size(32), aligned(4), may_alias));

enum { BLOCK_WORDS = 2 * SUMS_BLOCK, BLOCK_VECTORS = sizeof(struct sum) * SUMS_BLOCK / sizeof(lanes) };

union block {
    lanes vectors[BLOCK_VECTORS];
    uint32_t words[BLOCK_WORDS];
};

/* Whole words are summed, wrapping round, and their high halves apart; the low halves are the difference. */
ALWAYS_INLINE void blur_block(const struct haze_blur *blur, const struct sum *cells, uint8_t *restrict out)
{
    const lanes *middle = (const lanes *)cells;
    union block whole, high;
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        whole.vectors[i] = MIDDLE_WEIGHT * middle[i];
        high.vectors[i] = MIDDLE_WEIGHT * (middle[i] >> SUM_BITS);
    }
    for (const struct haze_tap *tap = blur->taps; tap < blur->taps + blur->tap_count; tap++) {
        const lanes *before = (const lanes *)(cells - tap->offset),
                    *after = (const lanes *)(cells + tap->offset);
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            whole.vectors[i] += tap->weight * (before[i] + after[i]);
            high.vectors[i] += tap->weight * ((before[i] >> SUM_BITS) + (after[i] >> SUM_BITS));
        }
    }
    float per_full = 1 / (blur->grid.full * blur->total_weight);
    for (size_t i = 0; i < SUMS_BLOCK; i++) {
        uint32_t green = high.words[2 * i], alpha = high.words[2 * i + 1];
        struct paint sum = { (int)(whole.words[2 * i] - (green << SUM_BITS)), (int)green,
                             (int)(whole.words[2 * i + 1] - (alpha << SUM_BITS)), (int)alpha };
        float squared = sum.a * per_full * sum.a * per_full;
        pixel_store(out, i, paint_pack(sum, 255 * per_full / sqrtf(sqrtf(1 + squared * squared))));
    }
}

/* Whether a block within reach of this one, in its column, holds anything. */
static inline bool column_is_used(const struct haze_blur *blur, const uint8_t *used)
{
    ptrdiff_t pitch = blur->grid.pitch / SUMS_BLOCK;
    uint8_t any = 0;
    for (int y = -blur->reach; y <= blur->reach; y++)
        any |= used[y * pitch];
    return any;
}

ALWAYS_INLINE void blur_row(const struct haze_blur *blur, const struct sum *cells, const uint8_t *used,
                            uint8_t *out)
{
    int blocks = blur->grid.pitch / SUMS_BLOCK;
    bool before = false, here = column_is_used(blur, used);
    for (ptrdiff_t i = 0; i < blocks; i++, out += 4 * SUMS_BLOCK) {
        bool after = i + 1 < blocks && column_is_used(blur, used + i + 1);
        if (before || here || after)
            blur_block(blur, cells + i * SUMS_BLOCK, out);
        else
            memset(out, 0, 4 * SUMS_BLOCK);
        before = here;
        here = after;
    }
}

VECTORISED void haze_blur_run(const struct haze_blur *blur, struct sum *cells)
{
    const struct image *image = &blur->haze.image;
    ptrdiff_t pitch = blur->grid.pitch, blocks = image->height * pitch / SUMS_BLOCK;
    uint8_t *used = blur->used + SPARE_ROWS * pitch / SUMS_BLOCK;
    cells += blur->grid.corner - MARGIN * (pitch + 1);
    for (ptrdiff_t i = 0; i < blocks; i++)
        used[i] = !sums_block_is_empty(cells + i * SUMS_BLOCK);
    for (int y = 0; y < image->height; y++)
        blur_row(blur, cells + y * pitch, used + y * pitch / SUMS_BLOCK, image_at(image, 0, y));
    for (ptrdiff_t i = 0; i < blocks; i++)
        if (used[i])
            memset(cells + i * SUMS_BLOCK, 0, sizeof *cells * SUMS_BLOCK);
}
