/*
 * A filtered pixel depends on those to its left and above, so libpng undoes one byte at a time. But pixels
 * along a rising diagonal do not depend on each other. A band of rows is therefore sheared, each row one
 * pixel behind the one above, and a whole diagonal is undone at once.
 */
#include "image/png_unfilter.h"

#include "image/png_filter.h"

enum {
    BAND_ROWS = 32,
    TILE_STEPS = 64, /* diagonals that are sheared together */
    HISTORY = 2,     /* diagonals that the next one depends on */
    /* Pixels around a row, which the band's corners and a last partial tile reach into. */
    MARGIN = BAND_ROWS + TILE_STEPS,
    WIDEST = 16384,
};

/* Four pixels, as numbers and as bytes. */
typedef uint32_t quad __attribute__((vector_size(16), may_alias, aligned(1)));
typedef uint8_t quad_bytes __attribute__((vector_size(16), may_alias, aligned(1)));

/* `above` is a pixel of the row before the band. It lies just before the first row's, as each row's does. */
struct diagonal {
    uint32_t padding[7], above, pixels[BAND_ROWS];
};

struct unfilter {
    struct diagonal tile[HISTORY + TILE_STEPS];
    uint32_t filters[BAND_ROWS]; /* each row's, in every byte */
    int width, channels, rows_missing;
    uint32_t added_alpha;
    struct row_sink sink;
    uint8_t *band;              /* as in the file */
    size_t band_size, row_size; /* bytes so far; of a row with its filter byte */
    uint8_t *rows;              /* undone, after the last row of the band before */
};

static const uint8_t *filtered_row(const struct unfilter *unfilter, int y)
{
    return unfilter->band + y * unfilter->row_size + 1;
}

static uint8_t *undone_row(const struct unfilter *unfilter, int y)
{
    return unfilter->rows + (y + 1) * row_size(ROWS_RGBA8, unfilter->width + MARGIN);
}

struct unfilter *unfilter_new(struct arena *arena, int width, int height, int channels, struct row_sink sink)
{
    if (width > WIDEST)
        return NULL;
    struct unfilter *unfilter = ARENA_NEW(arena, struct unfilter);
    size_t margin = row_size(ROWS_RGBA8, MARGIN), rows = LESSER(height + 3, BAND_ROWS); /* they go in fours */
    unfilter->width = width;
    unfilter->channels = channels;
    unfilter->rows_missing = height;
    unfilter->added_alpha = channels % 2 ? (uint32_t)PIXEL_OPAQUE << 24 : 0;
    unfilter->sink = sink;
    unfilter->row_size = 1 + (size_t)width * channels;
    unfilter->band = arena_alloc(arena, rows * unfilter->row_size + margin);
    unfilter->rows = arena_alloc(arena, (rows + 1) * row_size(ROWS_RGBA8, width + MARGIN));
    return unfilter;
}

static inline uint8_t predict(uint8_t filter, uint8_t left, uint8_t up, uint8_t corner)
{
    uint8_t average = (left & up) + ((left ^ up) >> 1);
    uint8_t simple = (filter == PNG_ROW_SUB ? left : 0) | (filter == PNG_ROW_UP ? up : 0) |
                     (filter == PNG_ROW_AVERAGE ? average : 0);
    uint8_t paeth = png_paeth(left, up, corner);
    return filter == PNG_ROW_PAETH ? paeth : simple;
}

VECTORISED static void undo_diagonal(const uint8_t *filters, const uint8_t *previous, const uint8_t *earlier,
                                     uint8_t *restrict bytes)
{
    for (int i = 0; i < BAND_ROWS * 4; i++)
        bytes[i] += predict(filters[i], previous[i], previous[i - 4], earlier[i - 4]);
}

/* Grey is repeated. A pixel without alpha gets a fourth byte that means nothing. */
static inline quad_bytes load_quad(const uint8_t *row, ptrdiff_t x, int channels)
{
    quad_bytes in = *(const quad_bytes *)(row + x * channels);
    if (channels == 4)
        return in;
    if (channels == 1)
        return __builtin_shufflevector(in, in, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    if (channels == 2)
        return __builtin_shufflevector(in, in, 0, 0, 0, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 6, 6, 7);
    return __builtin_shufflevector(in, in, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
}

static inline void transpose(quad q[4])
{
    for (int round = 0; round < 2; round++) {
        quad a = q[0], b = q[1], c = q[2], d = q[3];
        q[0] = __builtin_shufflevector(a, c, 0, 4, 1, 5);
        q[1] = __builtin_shufflevector(a, c, 2, 6, 3, 7);
        q[2] = __builtin_shufflevector(b, d, 0, 4, 1, 5);
        q[3] = __builtin_shufflevector(b, d, 2, 6, 3, 7);
    }
}

/* Fills in four rows of the tile. Diagonal `step` holds pixel `step - y` of row `y`. */
VECTORISED static void shear(struct unfilter *restrict unfilter, int first_step, int top)
{
    struct diagonal *tile = unfilter->tile + HISTORY;
    for (int i = 0; i < TILE_STEPS; i += 4) {
        quad q[4];
        for (int n = 0; n < 4; n++)
            q[n] = (quad)load_quad(filtered_row(unfilter, top + n), first_step + i - top - n,
                                   unfilter->channels);
        transpose(q);
        for (int n = 0; n < 4; n++)
            *(quad *)&tile[i + n].pixels[top] = q[n];
    }
    for (int y = top; y < top + 4; y++)
        for (int i = 0; i < y - first_step; i++)
            tile[i].pixels[y] = 0;
}

VECTORISED static void unshear(const struct unfilter *restrict unfilter, int first_step, int top)
{
    const struct diagonal *tile = unfilter->tile + HISTORY;
    for (int i = 0; i < TILE_STEPS; i += 4) {
        quad q[4];
        for (int n = 0; n < 4; n++)
            q[n] = *(const quad *)&tile[i + n].pixels[top] | unfilter->added_alpha;
        transpose(q);
        for (int n = 0; n < 4; n++)
            *(quad *)(undone_row(unfilter, top + n) + (ptrdiff_t)(first_step + i - top - n) * 4) = q[n];
    }
}

static void undo_tile(struct unfilter *unfilter, int first_step, int row_count)
{
    struct diagonal *tile = unfilter->tile + HISTORY;
    for (int i = -1; i < TILE_STEPS - 1; i++)
        tile[i].above = pixel_load(undone_row(unfilter, -1), first_step + i + 1);
    for (int y = 0; y < row_count; y += 4)
        shear(unfilter, first_step, y);
    for (int i = 0; i < TILE_STEPS; i++)
        undo_diagonal((uint8_t *)unfilter->filters, (uint8_t *)tile[i - 1].pixels,
                      (uint8_t *)tile[i - 2].pixels, (uint8_t *)tile[i].pixels);
    for (int y = 0; y < row_count; y += 4)
        unshear(unfilter, first_step, y);
    memcpy(unfilter->tile, unfilter->tile + TILE_STEPS, HISTORY * sizeof *tile);
}

static void undo_diagonally(struct unfilter *unfilter, int row_count)
{
    memset(unfilter->tile, 0, HISTORY * sizeof *unfilter->tile);
    for (int step = 0; step < unfilter->width + row_count - 1; step += TILE_STEPS)
        undo_tile(unfilter, step, row_count);
}

/* For the filters that do not look left, which flat art mostly has. */
VECTORISED static void undo_row(const struct unfilter *restrict unfilter, int y)
{
    const uint8_t *in = filtered_row(unfilter, y);
    const quad_bytes *above = (const quad_bytes *)undone_row(unfilter, y - 1);
    quad *out = (quad *)undone_row(unfilter, y);
    uint8_t kept = in[-1] == PNG_ROW_UP ? UINT8_MAX : 0;
    for (int x = 0; x < unfilter->width; x += 4)
        *out++ = (quad)(load_quad(in, x, unfilter->channels) + (*above++ & kept)) | unfilter->added_alpha;
}

static bool undo_band(struct unfilter *unfilter, int row_count)
{
    bool looks_left = false;
    for (int y = 0; y < row_count; y++) {
        uint8_t filter = filtered_row(unfilter, y)[-1];
        if (filter > PNG_ROW_PAETH)
            return false;
        memset(&unfilter->filters[y], filter, sizeof *unfilter->filters);
        looks_left |= filter != PNG_ROW_NONE && filter != PNG_ROW_UP;
    }
    if (looks_left)
        undo_diagonally(unfilter, row_count);
    for (int y = 0; y < row_count; y++) {
        if (!looks_left)
            undo_row(unfilter, y);
        unfilter->sink.take(unfilter->sink.receiver, undone_row(unfilter, y));
    }
    memcpy(undone_row(unfilter, -1), undone_row(unfilter, row_count - 1),
           row_size(ROWS_RGBA8, unfilter->width));
    unfilter->rows_missing -= row_count;
    unfilter->band_size = 0;
    return true;
}

bool unfilter_take(struct unfilter *unfilter, struct bytes data)
{
    while (data.size && unfilter->rows_missing) {
        int row_count = LESSER(unfilter->rows_missing, BAND_ROWS);
        size_t room = row_count * unfilter->row_size - unfilter->band_size, size = LESSER(room, data.size);
        memcpy(unfilter->band + unfilter->band_size, data.data, size);
        unfilter->band_size += size;
        data = bytes_after(data, size);
        if (size == room && !undo_band(unfilter, row_count))
            return false;
    }
    return true;
}

int unfilter_rows_missing(const struct unfilter *unfilter)
{
    return unfilter->rows_missing;
}
