#include "effects/disintegrate/sums.h"

#include "effects/disintegrate/paint.h"

#include <stdlib.h>

static int rising(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void settle_cell(struct sum *cell, const uint64_t carried[4])
{
    uint16_t channels[4];
    memcpy(channels, cell, sizeof channels);
    uint64_t totals[4], greatest = 1;
    for (int c = 0; c < 4; c++) {
        /* What carried out of the low half of a word went into its high half, where it does not belong. */
        totals[c] = channels[c] + (carried[c] << SUM_BITS) - (c % 2 ? carried[c - 1] : 0);
        greatest = GREATER(greatest, totals[c]);
    }
    for (int c = 0; c < 4; c++)
        channels[c] = (uint16_t)(totals[c] * SUM_MASK / greatest);
    memcpy(cell, channels, sizeof channels);
}

void sums_settle(struct sum *cells, uint32_t *carries, size_t count)
{
    qsort(carries, count, sizeof *carries, rising);
    size_t i = 0;
    while (i < count && carries[i] == 0)
        i++;
    while (i < count) {
        uint32_t cell = carries[i] >> SUMS_CARRY_SHIFT;
        uint64_t carried[4] = { 0 };
        for (; i < count && carries[i] >> SUMS_CARRY_SHIFT == cell; i++)
            for (int c = 0; c < 4; c++)
                carried[c] += carries[i] >> c & 1;
        settle_cell(&cells[cell], carried);
    }
}

struct sums_grid sums_speck_grid(int width, int height, int side)
{
    int pitch = ((width + side - 1) / side + SUMS_BLOCK - 1) / SUMS_BLOCK * SUMS_BLOCK;
    return (struct sums_grid){
        .side = side, .height = height, .pitch = pitch, .end = (height + side - 1) / side * pitch
    };
}

/* Over `count` pixels, which are at most as many as the block covers. */
ALWAYS_INLINE void lay_block(const struct sum *cells, float full, int side, int count,
                             uint8_t *restrict pixels)
{
    uint32_t specks[SUMS_BLOCK];
    for (int i = 0; i < SUMS_BLOCK; i++) {
        uint32_t low = cells[i].red_green, high = cells[i].blue_alpha;
        struct paint sum = { (int)(low & SUM_MASK), (int)(low >> SUM_BITS), (int)(high & SUM_MASK),
                             (int)(high >> SUM_BITS) };
        specks[i] = paint_pack(sum, 255 / GREATER(sum.a, full));
    }
    for (int i = 0; i < count / side; i++)
        for (int x = i * side; x < (i + 1) * side; x++)
            pixel_store(pixels, x, blend_over(specks[i], pixel_load(pixels, x)));
    for (int x = count / side * side; x < count; x++)
        pixel_store(pixels, x, blend_over(specks[count / side], pixel_load(pixels, x)));
}

VECTORISED void sums_lay_specks(struct sum *cells, const struct sums_grid *grid, int y,
                                const struct image *row)
{
    int side = grid->side;
    bool last = (y + 1) % side == 0 || y + 1 == grid->height;
    cells += (size_t)(y / side) * (size_t)grid->pitch;
    for (int x = 0; x < row->width; x += SUMS_BLOCK * side, cells += SUMS_BLOCK) {
        if (sums_block_is_empty(cells))
            continue;
        /* The blend vectorises only for a side that the compiler knows. */
        int count = LESSER(SUMS_BLOCK * side, row->width - x);
        if (side == 1 && count == SUMS_BLOCK)
            lay_block(cells, grid->full, 1, SUMS_BLOCK, image_at(row, x, 0));
        else if (side == 2)
            lay_block(cells, grid->full, 2, count, image_at(row, x, 0));
        else
            lay_block(cells, grid->full, side, count, image_at(row, x, 0));
        if (last)
            memset(cells, 0, sizeof *cells * SUMS_BLOCK);
    }
}
