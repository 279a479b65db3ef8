#include "encode/png_rows.h"

#include "encode/hash.h"
#include "image/pixel.h"
#include "image/png_filter.h"

#include <string.h>

/* A band is filtered and then deflated while it is still in the cache. */
enum { BAND_BYTES = 256 * 1024 };

/* How to pack is chosen from one stripe of rows in every STRIPE_STEP. */
enum { STRIPE_ROWS = 3, STRIPE_STEP = 96 };

/* Of the index into the table of colours seen. */
enum { SEEN_BITS = 12 };

/* In a colour photograph, fewer changes of colour than this share are to a colour seen before. */
static const float PHOTOGRAPHIC_RECURRENCE = 0.4f;

/* Matches do better in full than in thin stripes, which have little to refer back to; unfiltered, more so. */
static const float MATCHES_GAIN = 0.95f, UNFILTERED_GAIN = 0.9f;

struct packing {
    enum png_filter filter;
    enum deflation method;
};

struct png_rows {
    struct deflater *trial_deflater;
    struct buffer *band, *trial;
};

struct png_rows *png_rows_new(struct arena *arena)
{
    struct png_rows *rows = ARENA_NEW(arena, struct png_rows);
    *rows = (struct png_rows){ deflater_new(arena), buffer_new(arena), buffer_new(arena) };
    return rows;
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
        for (size_t i = step; i < size; i++)
            out[i] = row[i] - row[i - step];
    } else {
        filter_paeth(row, size, step, out);
    }
}

static int first_sampled(struct raster raster)
{
    return LESSER(STRIPE_STEP, raster.height) / 2;
}

static int next_sampled(struct raster raster, int y)
{
    return (y + 1 - first_sampled(raster)) % STRIPE_STEP < STRIPE_ROWS ? y + 1
                                                                       : y + 1 + STRIPE_STEP - STRIPE_ROWS;
}

static size_t trial_size(struct png_rows *rows, struct raster raster, struct packing packing)
{
    for (int y = first_sampled(raster); y < raster.height; y = next_sampled(raster, y))
        append_row(rows->band, raster, y, packing.filter);
    rows->trial->size = 0;
    deflater_begin(rows->trial_deflater, rows->trial);
    deflater_add(rows->trial_deflater, buffer_bytes(rows->band), packing.method, true);
    rows->band->size = 0;
    return rows->trial->size;
}

/* Of the sample's changes of colour, the share that are to a colour seen before. */
static float recurring_share(struct raster raster)
{
    size_t changes = 0, recurring = 0, row_size = (size_t)raster.width * raster.channels;
    uint32_t seen[1 << SEEN_BITS] = { 0 }, previous = 0;
    uint32_t mask = raster.channels == 3 ? 0xffffff : UINT32_MAX;
    for (int y = first_sampled(raster); y < raster.height; y = next_sampled(raster, y))
        for (size_t at = 0; at + sizeof mask <= row_size; at += raster.channels) {
            uint32_t color = pixel_load(raster.data + y * row_size + at, 0) & mask;
            uint32_t *slot = &seen[hash_bits(color, SEEN_BITS)];
            bool change = color != previous && color != 0;
            changes += change;
            recurring += change & (*slot == color);
            previous = *slot = color;
        }
    return (float)(recurring + 1) / (float)(changes + 1);
}

/*
 * Prediction suits photographs and shading, and does harm to palette indices and flat art. Searching for
 * matches pays only where colours recur, as in text, grey pictures and sprite sheets.
 */
static struct packing choose_packing(struct png_rows *rows, struct raster raster)
{
    static const struct packing plain = { PNG_ROW_NONE, DEFLATE_MATCHES },
                                predicted = { PNG_ROW_PAETH, DEFLATE_MATCHES },
                                quick = { PNG_ROW_PAETH, DEFLATE_RUNS };
    if (raster.channels == 1)
        return plain;
    if (recurring_share(raster) < PHOTOGRAPHIC_RECURRENCE)
        return quick;
    float plain_size = trial_size(rows, raster, plain) * UNFILTERED_GAIN,
          predicted_size = trial_size(rows, raster, predicted);
    if (trial_size(rows, raster, quick) < LESSER(plain_size, predicted_size) * MATCHES_GAIN)
        return quick;
    return plain_size < predicted_size ? plain : predicted;
}

void png_rows_add(struct png_rows *rows, struct raster raster, struct deflater *deflater, bool last)
{
    struct packing packing = choose_packing(rows, raster);
    for (int y = 0; y < raster.height; y++) {
        append_row(rows->band, raster, y, packing.filter);
        if (rows->band->size >= BAND_BYTES || y == raster.height - 1) {
            deflater_add(deflater, buffer_bytes(rows->band), packing.method, last && y == raster.height - 1);
            rows->band->size = 0;
        }
    }
}
