#include "encode/png_rows.h"

#include "encode/deflater.h"

#include <string.h>

enum filter { FILTER_NONE = 0, FILTER_SUB = 1, FILTER_PAETH = 4 };

enum { BAND_BYTES = 128 * 1024 };

struct png_rows {
    struct deflater *deflater;
    struct buffer *band;
};

struct png_rows *png_rows_new(struct arena *arena)
{
    struct png_rows *rows = ARENA_NEW(arena, struct png_rows);
    *rows = (struct png_rows){ deflater_new(arena), buffer_new(arena) };
    return rows;
}

void png_rows_begin(struct png_rows *rows, struct buffer *out)
{
    deflater_begin(rows->deflater, out);
}

static inline uint8_t distance(uint8_t a, uint8_t b)
{
    return GREATER(a, b) - LESSER(a, b);
}

/* The standard's predictor, arranged to stay within 8 bits so that a vector holds twice as many. */
static inline uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner)
{
    uint8_t to_left = distance(up, corner), to_up = distance(left, corner);
    uint8_t to_corner = (left < corner) == (up < corner) ? UINT8_MAX : distance(to_left, to_up);
    uint8_t nearer = to_left <= to_up ? left : up;
    return LESSER(to_left, to_up) <= to_corner ? nearer : corner;
}

VECTORISED static void filter_paeth(const uint8_t *row, size_t size, size_t step, uint8_t *restrict out)
{
    const uint8_t *above = row - size;
    for (size_t i = 0; i < step; i++)
        out[i] = row[i] - above[i];
    for (size_t i = step; i < size; i++)
        out[i] = row[i] - paeth(row[i - step], above[i], above[i - step]);
}

void png_rows_add(struct png_rows *rows, struct raster raster, bool last)
{
    size_t size = (size_t)raster.width * raster.channels;
    for (int y = 0; y < raster.height; y++) {
        const uint8_t *row = raster.data + y * size;
        uint8_t *out = buffer_reserve(rows->band, 1 + size);
        out[0] = y > 0 && raster.channels > 1 ? FILTER_PAETH : FILTER_NONE;
        if (out[0] == FILTER_PAETH)
            filter_paeth(row, size, raster.channels, out + 1);
        else
            memcpy(out + 1, row, size);
        rows->band->size += 1 + size;
        if (rows->band->size >= BAND_BYTES || y == raster.height - 1) {
            deflater_add(rows->deflater, buffer_bytes(rows->band), last && y == raster.height - 1);
            rows->band->size = 0;
        }
    }
}

VECTORISED static void subtract(const uint8_t *from, const uint8_t *amounts, size_t size,
                                uint8_t *restrict out)
{
    for (size_t i = 0; i < size; i++)
        out[i] = from[i] - amounts[i];
}

void png_rows_stash(struct png_rows *rows, struct raster raster, struct buffer *out)
{
    size_t row_size = (size_t)raster.width * raster.channels, size = row_size * raster.height;
    uint8_t *differences = buffer_reserve(rows->band, size);
    memcpy(differences, raster.data, row_size);
    subtract(raster.data + row_size, raster.data, size - row_size, differences + row_size);
    deflater_begin(rows->deflater, out);
    deflater_add(rows->deflater, (struct bytes){ differences, size }, true);
}
