#include "encode/png_rows.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

enum filter { FILTER_NONE = 0, FILTER_SUB = 1, FILTER_PAETH = 4 };

enum { BAND_BYTES = 128 * 1024, TRIAL_ROWS = 16 };

struct png_rows {
    struct isal_zstream stream;
    uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    struct buffer *band, *out;
};

struct png_rows *png_rows_new(struct arena *arena)
{
    struct png_rows *rows = ARENA_NEW(arena, struct png_rows);
    rows->band = buffer_new(arena);
    return rows;
}

void png_rows_begin(struct png_rows *rows, struct buffer *out)
{
    isal_deflate_init(&rows->stream);
    rows->stream.gzip_flag = IGZIP_ZLIB;
    rows->stream.level = 1;
    rows->stream.level_buf = rows->workspace;
    rows->stream.level_buf_size = sizeof rows->workspace;
    rows->out = out;
}

static void deflate_band(struct png_rows *rows, bool last)
{
    struct isal_zstream *stream = &rows->stream;
    stream->next_in = rows->band->data;
    stream->avail_in = rows->band->size;
    stream->end_of_stream = last;
    do {
        stream->next_out = buffer_reserve(rows->out, BAND_BYTES);
        stream->avail_out = BAND_BYTES;
        isal_deflate(stream);
        rows->out->size += BAND_BYTES - stream->avail_out;
    } while (stream->avail_out == 0 && stream->internal_state.state != ZSTATE_END);
    rows->band->size = 0;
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
        if (rows->band->size >= BAND_BYTES || y == raster.height - 1)
            deflate_band(rows, last && y == raster.height - 1);
    }
}
