#include "encode/png_rows.h"

#include "encode/deflater.h"
#include "image/png_filter.h"

#include <string.h>

/* A band is filtered and then deflated while it is still in the cache. */
enum { BAND_BYTES = 128 * 1024 };

/* The filter is chosen from one stripe of rows in every STRIPE_STEP. */
enum { STRIPE_ROWS = 3, STRIPE_STEP = 96 };

/* Fewer of a photograph's bytes than this share equal those of the pixel before. */
static const float PHOTOGRAPHIC_REPEATS = 0.4f;

/* Unfiltered rows compress better in full than in thin stripes, where they have little to refer back to. */
static const float UNFILTERED_GAIN = 0.9f;

struct png_rows {
    struct arena *arena;
    struct deflater *deflater, *trial_deflater; /* the second is made when first needed */
    struct buffer *band, *trial;
};

struct png_rows *png_rows_new(struct arena *arena)
{
    struct png_rows *rows = ARENA_NEW(arena, struct png_rows);
    *rows = (struct png_rows){ arena, deflater_new(arena), NULL, buffer_new(arena), buffer_new(arena) };
    return rows;
}

void png_rows_begin(struct png_rows *rows, struct buffer *out)
{
    deflater_begin(rows->deflater, out);
}

VECTORISED static void subtract(const uint8_t *from, const uint8_t *amounts, size_t size,
                                uint8_t *restrict out)
{
    for (size_t i = 0; i < size; i++)
        out[i] = from[i] - amounts[i];
}

VECTORISED static void filter_paeth(const uint8_t *row, size_t size, size_t step, uint8_t *restrict out)
{
    const uint8_t *above = row - size;
    for (size_t i = 0; i < step; i++)
        out[i] = row[i] - above[i];
    for (size_t i = step; i < size; i++)
        out[i] = row[i] - png_paeth(row[i - step], above[i], above[i - step]);
}

static void append_row(struct buffer *band, struct raster raster, int y, enum png_filter filter)
{
    size_t step = raster.channels, size = raster.width * step;
    const uint8_t *row = raster.data + y * size;
    uint8_t *out = buffer_reserve(band, 1 + size) + 1;
    band->size += 1 + size;
    /* The row above the first, if there is one, is no longer at hand. */
    out[-1] = filter == PNG_ROW_PAETH && y == 0 ? PNG_ROW_SUB : filter;
    if (filter == PNG_ROW_NONE) {
        memcpy(out, row, size);
    } else if (y == 0) {
        memcpy(out, row, step);
        subtract(row + step, row, size - step, out + step);
    } else {
        filter_paeth(row, size, step, out);
    }
}

static void sample_rows(struct buffer *band, struct raster raster, enum png_filter filter)
{
    for (int top = LESSER(STRIPE_STEP, raster.height) / 2; top < raster.height; top += STRIPE_STEP)
        for (int y = top; y < LESSER(top + STRIPE_ROWS, raster.height); y++)
            append_row(band, raster, y, filter);
}

static size_t trial_size(struct png_rows *rows, struct raster raster, enum png_filter filter)
{
    if (!rows->trial_deflater)
        rows->trial_deflater = deflater_new(rows->arena);
    sample_rows(rows->band, raster, filter);
    rows->trial->size = 0;
    deflater_begin(rows->trial_deflater, rows->trial);
    deflater_add(rows->trial_deflater, buffer_bytes(rows->band), true);
    rows->band->size = 0;
    return rows->trial->size;
}

/* Quicker than a trial, where deflating is at its slowest. */
static bool is_photographic(struct png_rows *rows, struct raster raster)
{
    sample_rows(rows->band, raster, PNG_ROW_NONE);
    const uint8_t *sample = rows->band->data;
    size_t size = rows->band->size, repeats = 0;
    for (size_t i = raster.channels; i < size; i++)
        repeats += sample[i] == sample[i - raster.channels];
    rows->band->size = 0;
    return repeats < size * PHOTOGRAPHIC_REPEATS;
}

/* Prediction suits photographs and shading. It does harm to palette indices, flat art and scattered dust. */
static enum png_filter choose_filter(struct png_rows *rows, struct raster raster)
{
    if (raster.channels == 1)
        return PNG_ROW_NONE;
    if (is_photographic(rows, raster))
        return PNG_ROW_PAETH;
    float unfiltered = trial_size(rows, raster, PNG_ROW_NONE) * UNFILTERED_GAIN;
    return unfiltered < trial_size(rows, raster, PNG_ROW_PAETH) ? PNG_ROW_NONE : PNG_ROW_PAETH;
}

void png_rows_add(struct png_rows *rows, struct raster raster, bool last)
{
    enum png_filter filter = choose_filter(rows, raster);
    for (int y = 0; y < raster.height; y++) {
        append_row(rows->band, raster, y, filter);
        if (rows->band->size >= BAND_BYTES || y == raster.height - 1) {
            deflater_add(rows->deflater, buffer_bytes(rows->band), last && y == raster.height - 1);
            rows->band->size = 0;
        }
    }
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
