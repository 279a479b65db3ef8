#include "image/resample.h"

#include <math.h>
#include <string.h>

struct nearest {
    struct resampling job;
    int *columns; /* the source column of each result column; NULL when they are consecutive */
    uint8_t *row;
    int rows_taken, rows_written;
};

void destination_write(const struct destination *to, int y, const uint8_t *row)
{
    uint8_t *out = to->origin + y * to->step_y;
    ptrdiff_t step = to->step_x, width = to->width;
    if (step == 4)
        memcpy(out, row, row_size(ROWS_RGBA8, to->width));
    else
        for (ptrdiff_t x = 0; x < width; x++)
            memcpy(out + x * step, row + x * 4, 4);
}

static int nearest_index(double start, double length, int index, int count, int limit)
{
    return (int)CLAMP(floor(start + (index + 0.5) * length / count), 0, limit - 1);
}

static int source_column(const struct resampling *job, int x)
{
    return nearest_index(job->from.x, job->from.width, x, job->to.width, job->width);
}

static bool row_is_due(const struct nearest *nearest, int source_row)
{
    const struct resampling *job = &nearest->job;
    return nearest->rows_written < job->to.height &&
           nearest_index(job->from.y, job->from.height, nearest->rows_written, job->to.height, job->height) ==
               source_row;
}

VECTORISED static void premultiply(const uint8_t *restrict in, uint8_t *restrict out, int count)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t pixel = pixel_load(in, x), alpha = pixel >> 24;
        pixel_store(out, x,
                    multiply_bytes(pixel & 255, alpha) | multiply_bytes(pixel >> 8 & 255, alpha) << 8 |
                        multiply_bytes(pixel >> 16 & 255, alpha) << 16 | alpha << 24);
    }
}

static const uint8_t *pick_columns(const struct nearest *nearest, const uint8_t *row)
{
    if (!nearest->columns)
        return row + row_size(ROWS_RGBA8, source_column(&nearest->job, 0));
    const int *columns = nearest->columns;
    uint8_t *out = nearest->row;
    for (ptrdiff_t x = 0, width = nearest->job.to.width; x < width; x++)
        memcpy(out + x * 4, row + (ptrdiff_t)columns[x] * 4, 4);
    return out;
}

static void take_row(void *receiver, const uint8_t *row)
{
    struct nearest *nearest = receiver;
    int source_row = nearest->rows_taken++;
    if (!row_is_due(nearest, source_row))
        return;
    row = pick_columns(nearest, row);
    if (!nearest->job.opaque) {
        uint8_t *premultiplied = nearest->row + row_size(ROWS_RGBA8, nearest->job.to.width);
        premultiply(row, premultiplied, nearest->job.to.width);
        row = premultiplied;
    }
    while (row_is_due(nearest, source_row))
        destination_write(&nearest->job.to, nearest->rows_written++, row);
}

struct row_sink resample_nearest(struct arena *arena, const struct resampling *resampling)
{
    int width = resampling->to.width;
    struct nearest *nearest = ARENA_NEW(arena, struct nearest);
    nearest->job = *resampling;
    nearest->row = arena_alloc(arena, 2 * row_size(ROWS_RGBA8, width));
    int *columns = ARENA_ARRAY(arena, int, width);
    for (int x = 0; x < width; x++) {
        columns[x] = source_column(resampling, x);
        if (columns[x] != columns[0] + x)
            nearest->columns = columns;
    }
    return (struct row_sink){ take_row, nearest };
}
