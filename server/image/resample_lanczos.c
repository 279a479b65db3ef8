/*
 * zimg works through a picture in columns, so it cannot draw rows from a decoder by itself. Instead, each
 * strip of arriving rows is scaled across into a ring, and each band of the result is scaled down from the
 * ring as soon as its rows are there.
 */
#include "image/resample.h"

#include <math.h>
#include <zimg.h>

enum {
    LOBES = 3,
    STRIP_ROWS = 16, /* what zimg's horizontal filters take at once */
    BAND_ROWS = 32,
    ALIGNMENT = 64,
    /*
     * A 16-bit sample is ZERO + UNIT * level. The room at both ends keeps the filter's overshoot, so that
     * colour and alpha overshoot together and an edge keeps its hue.
     */
    UNIT = 128,
    ZERO = 16384,
    /* When one result row spans more samples than this, rows are averaged first to keep the ring small. */
    MOST_SAMPLES_A_ROW = 16384,
};

/* One 16-bit plane for each channel. Rows wrap around at `mask`. */
struct planes {
    uint16_t *samples;
    size_t stride, plane_size; /* in samples */
    unsigned mask;
};

struct lanczos {
    struct resampling job;
    int channels;
    int left, columns; /* the source columns that matter */
    int top, bottom;   /* and rows */
    int group;         /* source rows averaged into one ring row */
    uint32_t *sums;    /* of the group so far, by channel */
    struct crop from;  /* in those columns and in ring rows */
    int ring_height;   /* the rows that will pass through the ring */
    struct planes strip, ring, band;
    zimg_filter_graph *across, **down; /* one graph down for each band */
    void *workspace;
    size_t workspace_size;
    uint8_t *row;
    int rows_taken, ring_rows, bands_done;
};

static uint16_t *planes_row(const struct planes *planes, int channel, int y)
{
    return planes->samples + channel * planes->plane_size + (y & planes->mask) * planes->stride;
}

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

static bool planes_new(struct arena *arena, int width, int rows, int channels, struct planes *planes)
{
    planes->mask = zimg_select_buffer_mask(rows);
    /* An odd number of cache lines, or the rows that a filter reads together would evict each other. */
    planes->stride = (round_up(width * sizeof(uint16_t), ALIGNMENT) | ALIGNMENT) / sizeof(uint16_t);
    planes->plane_size = planes->stride * (planes->mask + 1);
    planes->samples = arena_try_alloc(arena, planes->plane_size * channels * sizeof(uint16_t));
    return planes->samples;
}

VECTORISED static void split_opaque(const uint8_t *restrict row, int count, uint16_t *restrict red,
                                    uint16_t *restrict green, uint16_t *restrict blue)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t pixel = pixel_load(row, x);
        red[x] = ZERO + UNIT * (pixel & 255);
        green[x] = ZERO + UNIT * (pixel >> 8 & 255);
        blue[x] = ZERO + UNIT * (pixel >> 16 & 255);
    }
}

/* level * UNIT * alpha / 255 for a level in the low byte, exact when alpha is 0 or 255. */
static inline uint16_t premultiplied_sample(uint32_t level, uint32_t alpha)
{
    return ZERO + ((level & 255) * alpha * 32897 >> 16);
}

VECTORISED static void split_translucent(const uint8_t *restrict row, int count, uint16_t *restrict red,
                                         uint16_t *restrict green, uint16_t *restrict blue,
                                         uint16_t *restrict alpha)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t pixel = pixel_load(row, x);
        red[x] = premultiplied_sample(pixel, pixel >> 24);
        green[x] = premultiplied_sample(pixel >> 8, pixel >> 24);
        blue[x] = premultiplied_sample(pixel >> 16, pixel >> 24);
        alpha[x] = ZERO + UNIT * (pixel >> 24);
    }
}

static inline uint32_t to_level(int sample, int most)
{
    int level = (sample + UNIT / 2) / UNIT;
    return CLAMP(level, 0, most);
}

VECTORISED static void join_opaque(const uint16_t *red, const uint16_t *green, const uint16_t *blue,
                                   int count, uint8_t *restrict row)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        pixel_store(row, x,
                    to_level(red[x] - ZERO, 255) | to_level(green[x] - ZERO, 255) << 8 |
                        to_level(blue[x] - ZERO, 255) << 16 | 255u << 24);
    }
}

VECTORISED static void join_translucent(const uint16_t *red, const uint16_t *green, const uint16_t *blue,
                                        const uint16_t *alpha, int count, uint8_t *restrict row)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        int coverage = alpha[x] - ZERO;
        uint32_t level = to_level(coverage, 255);
        /* Colour follows alpha through its clipping and rounding. */
        float scale = (float)(int)(level * UNIT) / (float)GREATER(coverage, 1);
        pixel_store(row, x,
                    to_level((int)((red[x] - ZERO) * scale), level) |
                        to_level((int)((green[x] - ZERO) * scale), level) << 8 |
                        to_level((int)((blue[x] - ZERO) * scale), level) << 16 | level << 24);
    }
}

/* Scales each channel of `in` into `out`, starting at `out_row`. */
static void run_graph(const struct lanczos *lanczos, const zimg_filter_graph *graph, const struct planes *in,
                      const struct planes *out, int out_row)
{
    for (int c = 0; c < lanczos->channels; c++) {
        zimg_image_buffer_const from = {
            .version = ZIMG_API_VERSION,
            .plane[0] = { planes_row(in, c, 0), (ptrdiff_t)(in->stride * sizeof(uint16_t)), in->mask },
        };
        zimg_image_buffer to = {
            .version = ZIMG_API_VERSION,
            .plane[0] = { planes_row(out, c, out_row), (ptrdiff_t)(out->stride * sizeof(uint16_t)),
                          ZIMG_BUFFER_MAX },
        };
        zimg_filter_graph_process(graph, &from, &to, lanczos->workspace, NULL, NULL, NULL, NULL);
    }
}

static int band_count(const struct lanczos *lanczos)
{
    return (lanczos->job.to.height + BAND_ROWS - 1) / BAND_ROWS;
}

static int band_height(const struct lanczos *lanczos, int band)
{
    return LESSER(BAND_ROWS, lanczos->job.to.height - band * BAND_ROWS);
}

/* How far the filter reads on either side, in source pixels, with a margin for rounding. */
static double reach(double length, int result_length)
{
    return LOBES * fmax(length / result_length, 1) + 2;
}

/* Where a result row begins, in ring rows. */
static double ring_position(const struct lanczos *lanczos, int y)
{
    return lanczos->from.y + y * lanczos->from.height / lanczos->job.to.height;
}

static bool band_is_ready(const struct lanczos *lanczos, int band)
{
    double end = ring_position(lanczos, band * BAND_ROWS + band_height(lanczos, band));
    return lanczos->ring_rows == lanczos->ring_height ||
           lanczos->ring_rows >= end + reach(lanczos->from.height, lanczos->job.to.height);
}

static void write_band(const struct lanczos *lanczos, int band)
{
    const struct planes *planes = &lanczos->band;
    const struct destination *to = &lanczos->job.to;
    run_graph(lanczos, lanczos->down[band], &lanczos->ring, planes, 0);
    for (int y = 0; y < band_height(lanczos, band); y++) {
        const uint16_t *red = planes_row(planes, 0, y), *green = planes_row(planes, 1, y),
                       *blue = planes_row(planes, 2, y);
        if (lanczos->job.opaque)
            join_opaque(red, green, blue, to->width, lanczos->row);
        else
            join_translucent(red, green, blue, planes_row(planes, 3, y), to->width, lanczos->row);
        destination_write(to, band * BAND_ROWS + y, lanczos->row);
    }
}

/* Adds the strip's newest row to its group. When that is complete, puts the mean there and returns true. */
static bool average_group(const struct lanczos *lanczos, int y)
{
    uint32_t members = GREATER((y - lanczos->top) % lanczos->group, 0) + 1;
    bool complete = members == (uint32_t)lanczos->group || y == lanczos->bottom - 1;
    for (int c = 0; c < lanczos->channels; c++) {
        uint16_t *samples = planes_row(&lanczos->strip, c, lanczos->ring_rows);
        uint32_t *sums = lanczos->sums + (size_t)c * lanczos->columns;
        for (int x = 0; x < lanczos->columns; x++)
            sums[x] = (members > 1 ? sums[x] : 0) + samples[x];
        for (int x = 0; x < lanczos->columns && complete; x++)
            samples[x] = (sums[x] + members / 2) / members;
    }
    return complete;
}

static void split_row(const struct lanczos *lanczos, const uint8_t *row)
{
    const struct planes *strip = &lanczos->strip;
    int y = lanczos->ring_rows;
    uint16_t *red = planes_row(strip, 0, y), *green = planes_row(strip, 1, y),
             *blue = planes_row(strip, 2, y);
    row += row_size(ROWS_RGBA8, lanczos->left);
    if (lanczos->job.opaque)
        split_opaque(row, lanczos->columns, red, green, blue);
    else
        split_translucent(row, lanczos->columns, red, green, blue, planes_row(strip, 3, y));
}

static void take_row(void *receiver, const uint8_t *row)
{
    struct lanczos *lanczos = receiver;
    int y = lanczos->rows_taken++;
    if (y < lanczos->top || y >= lanczos->bottom)
        return;
    split_row(lanczos, row);
    if (lanczos->group > 1 && !average_group(lanczos, y))
        return;
    int place = lanczos->ring_rows++ % STRIP_ROWS;
    if (place < STRIP_ROWS - 1 && lanczos->ring_rows < lanczos->ring_height)
        return;
    run_graph(lanczos, lanczos->across, &lanczos->strip, &lanczos->ring, lanczos->ring_rows - 1 - place);
    while (lanczos->bands_done < band_count(lanczos) && band_is_ready(lanczos, lanczos->bands_done))
        write_band(lanczos, lanczos->bands_done++);
}

static zimg_image_format plane_format(int width, int height, struct crop part)
{
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = width;
    format.height = height;
    format.pixel_type = ZIMG_PIXEL_WORD;
    format.active_region.left = part.x;
    format.active_region.top = part.y;
    format.active_region.width = part.width;
    format.active_region.height = part.height;
    return format;
}

static void free_graph(void *graph)
{
    zimg_filter_graph_free(graph);
}

/* NULL when memory runs out. */
static zimg_filter_graph *build_graph(struct arena *arena, struct lanczos *lanczos, zimg_image_format in,
                                      int rows)
{
    int width = lanczos->job.to.width;
    zimg_image_format out = plane_format(width, rows, (struct crop){ 0, 0, width, rows });
    zimg_graph_builder_params params;
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter = ZIMG_RESIZE_LANCZOS;
    params.filter_param_a = LOBES;
    /* No AVX-512: in zimg 3.0 it gets every 32nd column wrong in reductions by a little over 2. */
    params.cpu_type = ZIMG_CPU_AUTO;
    zimg_filter_graph *graph = zimg_filter_graph_build(&in, &out, &params);
    arena_defer(arena, free_graph, graph);
    size_t size;
    if (!graph || zimg_filter_graph_get_tmp_size(graph, &size))
        return NULL;
    lanczos->workspace_size = GREATER(lanczos->workspace_size, size);
    return graph;
}

static int strip_height(const struct lanczos *lanczos)
{
    return LESSER(STRIP_ROWS, lanczos->ring_height);
}

static bool build_graphs(struct arena *arena, struct lanczos *lanczos)
{
    int rows = strip_height(lanczos), width = lanczos->job.to.width;
    struct crop part = { lanczos->from.x, 0, lanczos->from.width, rows };
    lanczos->across = build_graph(arena, lanczos, plane_format(lanczos->columns, rows, part), rows);
    lanczos->down = ARENA_ARRAY(arena, zimg_filter_graph *, band_count(lanczos));
    for (int band = 0; band < band_count(lanczos); band++) {
        rows = band_height(lanczos, band);
        part = (struct crop){ 0, ring_position(lanczos, band * BAND_ROWS), width,
                              rows * lanczos->from.height / lanczos->job.to.height };
        lanczos->down[band] =
            build_graph(arena, lanczos, plane_format(width, lanczos->ring_height, part), rows);
        if (!lanczos->down[band])
            return false;
    }
    return lanczos->across;
}

static bool allocate(struct arena *arena, struct lanczos *lanczos)
{
    const struct destination *to = &lanczos->job.to;
    int channels = lanczos->channels;
    double span = BAND_ROWS * lanczos->from.height / to->height + 2 * reach(lanczos->from.height, to->height);
    int ring_rows = (int)fmin(span + STRIP_ROWS + 1, lanczos->ring_height);
    lanczos->row = arena_alloc(arena, row_size(ROWS_RGBA8, to->width));
    lanczos->sums = ARENA_ARRAY(arena, uint32_t, lanczos->group > 1 ? channels * lanczos->columns : 1);
    lanczos->workspace = arena_try_alloc(arena, lanczos->workspace_size + ALIGNMENT);
    return lanczos->workspace &&
           planes_new(arena, lanczos->columns, strip_height(lanczos), channels, &lanczos->strip) &&
           planes_new(arena, to->width, ring_rows, channels, &lanczos->ring) &&
           planes_new(arena, to->width, band_height(lanczos, 0), channels, &lanczos->band);
}

/* Narrows the work to the part of the source that the filter reaches. */
static void choose_window(struct lanczos *lanczos)
{
    const struct resampling *job = &lanczos->job;
    struct crop from = job->from;
    double reach_x = reach(from.width, job->to.width), reach_y = reach(from.height, job->to.height);
    lanczos->left = (int)CLAMP(from.x - reach_x, 0, job->width - 1);
    lanczos->columns = (int)CLAMP(ceil(from.x + from.width + reach_x), 1, job->width) - lanczos->left;
    lanczos->top = (int)CLAMP(from.y - reach_y, 0, job->height - 1);
    lanczos->bottom = (int)CLAMP(ceil(from.y + from.height + reach_y), 1, job->height);

    double ratio = from.height / job->to.height;
    int group = (int)fmax(fmin(ratio * job->to.width / MOST_SAMPLES_A_ROW, ratio / 8), 1);
    lanczos->group = group;
    lanczos->ring_height = (lanczos->bottom - lanczos->top + group - 1) / group;
    lanczos->from = (struct crop){ from.x - lanczos->left, (from.y - lanczos->top) / group, from.width,
                                   from.height / group };
}

struct lanczos *lanczos_new(struct arena *arena, const struct resampling *resampling, struct error *error)
{
    struct lanczos *lanczos = ARENA_NEW(arena, struct lanczos);
    lanczos->job = *resampling;
    lanczos->channels = resampling->opaque ? 3 : 4;
    choose_window(lanczos);
    if (build_graphs(arena, lanczos) && allocate(arena, lanczos))
        return lanczos;
    error_record(error, ERROR_RENDER_FAILED, "", "There is not enough memory to scale %d x %d pixels.",
                 resampling->width, resampling->height);
    return NULL;
}

bool lanczos_suits(const struct lanczos *lanczos, const struct resampling *resampling)
{
    const struct resampling *a = &lanczos->job, *b = resampling;
    return a->width == b->width && a->height == b->height && a->opaque == b->opaque &&
           a->to.width == b->to.width && a->to.height == b->to.height && a->from.x == b->from.x &&
           a->from.y == b->from.y && a->from.width == b->from.width && a->from.height == b->from.height;
}

struct row_sink lanczos_start(struct lanczos *lanczos, const struct destination *to)
{
    lanczos->job.to = *to;
    lanczos->rows_taken = lanczos->ring_rows = lanczos->bands_done = 0;
    return (struct row_sink){ take_row, lanczos };
}
