/*
 * Rows are scaled down the picture first, as they arrive: a group at a time is added to the sums of the
 * result rows that it touches. A finished sum is then scaled across. Sums are premultiplied levels, and keep
 * the filter's overshoot until the end, so that colour and alpha overshoot together and an edge keeps its
 * hue.
 */
#include "image/lanczos_weights.h"
#include "image/resample.h"

#include <float.h>
#include <math.h>

enum {
    RING_ROWS = 8, /* a group, and enough for any enlargement */
    UNIT = 128,    /* of the ring's samples, in a level */
    /* Result rows that one source row can touch in a reduction: seven, and four for each edge nearby. */
    SUM_ROWS = 16,
    BLOCK = 32, /* the ring's samples in a cache line */
};

/* The samples of one pixel, and of two. */
typedef float single __attribute__((vector_size(16), may_alias));
typedef float pair __attribute__((vector_size(32), may_alias, aligned(16)));

struct lanczos {
    struct resampling job;
    struct weights across, down; /* across has a weight for each channel */
    int left, columns;           /* the source columns that matter */
    size_t stride;               /* samples in each row of the ring and the sums; whole blocks */
    int16_t *ring;
    float *sums;
    int sum_rows;
    single *scaled;
    uint8_t *row;
    int rows_taken, rows_written;
};

/* Source rows and their weights, which are scaled to make the most of 16 bits. */
struct group {
    const int16_t *rows[RING_ROWS];
    int16_t weights[RING_ROWS];
    float to_levels;
};

VECTORISED static void load_opaque(const uint8_t *restrict row, int count, int16_t *restrict samples)
{
    for (int i = 0; i < count * 4; i++)
        samples[i] = (int16_t)(row[i] * UNIT);
}

/* Two levels, in bits 0-7 and 16-23, times alpha * UNIT / 255. Exact when alpha is 0 or 255. */
static inline uint32_t premultiplied_pair(uint32_t levels, uint32_t alpha)
{
    uint32_t product = levels * alpha;
    return (product + (product >> 8 & 0x00ff00ff) + 0x00010001) >> 1 & 0x7fff7fff;
}

VECTORISED static void load_translucent(const uint8_t *restrict row, int count, int16_t *restrict samples)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t pixel = pixel_load(row, x), alpha = pixel_alpha(pixel);
        pixel_store((uint8_t *)samples, 2 * x,
                    premultiplied_pair(pixel_red(pixel) | pixel_green(pixel) << 16, alpha));
        pixel_store((uint8_t *)samples, 2 * x + 1, premultiplied_pair(pixel_blue(pixel) | 255 << 16, alpha));
    }
}

static inline uint32_t to_level(float sample, int most)
{
    int level = (int)(sample + 0.5f);
    return CLAMP(level, 0, most);
}

VECTORISED static void store_opaque(const float *samples, int count, uint8_t *restrict row)
{
    for (int i = 0; i < count * 4; i++)
        row[i] = to_level(samples[i], 255);
}

VECTORISED static void store_translucent(const float *samples, int count, uint8_t *restrict row)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        const float *pixel = samples + x * 4;
        int alpha = (int)to_level(pixel[3], 255);
        /* Colour follows alpha through its clipping and rounding. */
        float scale = (float)alpha / GREATER(pixel[3], 0.5f);
        pixel_store(row, x,
                    to_level(pixel[0] * scale, alpha) | to_level(pixel[1] * scale, alpha) << 8 |
                        to_level(pixel[2] * scale, alpha) << 16 | (uint32_t)alpha << 24);
    }
}

/* a * b / 2^15, rounded, as the compiler must see it to use one instruction. */
static inline int16_t multiply_fractions(int16_t a, int16_t b)
{
    return (int16_t)(((a * b >> 14) + 1) >> 1);
}

static inline float weigh_column(const struct group *group, size_t x)
{
    int16_t sum = 0;
    for (int y = 0; y < RING_ROWS; y++)
        sum = (int16_t)(sum + multiply_fractions(group->rows[y][x], group->weights[y]));
    return sum * group->to_levels;
}

/* The sums start from zero unless it `continues`. */
VECTORISED static void add_group(struct group group, size_t size, bool continues, float *restrict sums)
{
    if (continues)
        for (size_t x = 0; x < size; x++)
            sums[x] += weigh_column(&group, x);
    else
        for (size_t x = 0; x < size; x++)
            sums[x] = weigh_column(&group, x);
}

static inline void add_taps(const struct lanczos *lanczos, const single *sums, int pairs)
{
    const pair *weights = (const pair *)lanczos->across.values;
    const int *firsts = lanczos->across.firsts;
    single *scaled = lanczos->scaled;
    for (int x = 0, left = lanczos->left, width = lanczos->job.to.width; x < width; x++, weights += pairs) {
        const pair *taps = (const pair *)(sums + (firsts[x] - left));
        pair sum = taps[0] * weights[0];
        for (int i = 1; i < pairs; i++)
            sum += taps[i] * weights[i];
        scaled[x] =
            __builtin_shufflevector(sum, sum, 0, 1, 2, 3) + __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
    }
}

/* Every enlargement has the same few taps, so its loop can be unrolled. */
VECTORISED static void scale_across(const struct lanczos *lanczos, const single *sums)
{
    int pairs = lanczos->across.taps / 2;
    if (pairs == LANCZOS_LOBES)
        add_taps(lanczos, sums, LANCZOS_LOBES);
    else
        add_taps(lanczos, sums, pairs);
}

static void write_row(struct lanczos *lanczos, const float *sums)
{
    const struct resampling *job = &lanczos->job;
    scale_across(lanczos, (const single *)sums);
    (job->opaque ? store_opaque : store_translucent)((float *)lanczos->scaled, job->to.width, lanczos->row);
    destination_write(&job->to, lanczos->rows_written++, lanczos->row);
}

static int16_t *ring_row(const struct lanczos *lanczos, int y)
{
    return lanczos->ring + y % RING_ROWS * lanczos->stride;
}

static struct group group_of(const struct lanczos *lanczos, int top, int count, const float *weights)
{
    float reach = FLT_EPSILON;
    for (int i = 0; i < count; i++)
        reach += fabsf(weights[i]);
    float scale = INT16_MAX / reach;
    struct group group = { .to_levels = (1 << 15) / (scale * UNIT) };
    for (int i = 0; i < RING_ROWS; i++) {
        group.rows[i] = ring_row(lanczos, top + LESSER(i, count - 1));
        group.weights[i] = (int16_t)(i < count ? weights[i] * scale + copysignf(0.5f, weights[i]) : 0);
    }
    return group;
}

/* Adds the ring to a result row's sums, if the source row that has just come ends a group of its taps. */
static void add_to_result(struct lanczos *lanczos, int result, int y)
{
    const struct weights *down = &lanczos->down;
    int first = down->firsts[result], last = LESSER(first + down->taps, lanczos->job.height) - 1;
    if ((last - y) % RING_ROWS)
        return;
    int top = GREATER(y + 1 - RING_ROWS, first);
    struct group group =
        group_of(lanczos, top, y + 1 - top, down->values + (size_t)result * down->taps + (top - first));
    float *sums = lanczos->sums + result % lanczos->sum_rows * lanczos->stride;
    add_group(group, lanczos->stride, top > first, sums);
    if (y == last)
        write_row(lanczos, sums);
}

static bool is_touched(const struct lanczos *lanczos, int result, int y)
{
    return result < lanczos->job.to.height && lanczos->down.firsts[result] <= y;
}

static void take_row(void *receiver, const uint8_t *row)
{
    struct lanczos *lanczos = receiver;
    int y = lanczos->rows_taken++;
    if (!is_touched(lanczos, lanczos->rows_written, y))
        return;
    (lanczos->job.opaque ? load_opaque : load_translucent)(row + row_size(ROWS_RGBA8, lanczos->left),
                                                           lanczos->columns, ring_row(lanczos, y));
    for (int result = lanczos->rows_written; is_touched(lanczos, result, y); result++)
        add_to_result(lanczos, result, y);
}

static bool allocate(struct arena *arena, struct lanczos *lanczos)
{
    const struct resampling *job = &lanczos->job;
    const struct weights *across = &lanczos->across;
    int right = across->firsts[job->to.width - 1] + across->taps;
    lanczos->left = across->firsts[0];
    lanczos->columns = LESSER(right, job->width) - lanczos->left;
    /* An odd number of blocks, or the rows of a group would evict each other from the cache. */
    lanczos->stride = (((size_t)(right - lanczos->left) * 4 + BLOCK - 1) / BLOCK | 1) * BLOCK;
    lanczos->sum_rows = lanczos->down.taps > RING_ROWS ? LESSER(SUM_ROWS, job->to.height) : 1;
    lanczos->ring =
        arena_try_alloc(arena, LESSER(RING_ROWS, job->height) * lanczos->stride * sizeof(int16_t));
    lanczos->sums = arena_try_alloc(arena, lanczos->sum_rows * lanczos->stride * sizeof(float));
    lanczos->scaled = ARENA_ARRAY(arena, single, job->to.width);
    lanczos->row = arena_alloc(arena, row_size(ROWS_RGBA8, job->to.width));
    return lanczos->ring && lanczos->sums;
}

bool resample_lanczos(struct arena *arena, const struct resampling *resampling, struct row_sink *sink,
                      struct error *error)
{
    struct lanczos *lanczos = ARENA_NEW(arena, struct lanczos);
    struct resampling job = lanczos->job = *resampling;
    struct axis across = { job.width, job.to.width, job.from.x, job.from.width };
    struct axis down = { job.height, job.to.height, job.from.y, job.from.height };
    *sink = (struct row_sink){ take_row, lanczos };
    return (lanczos_weigh(arena, across, 4, &lanczos->across) &&
            lanczos_weigh(arena, down, 1, &lanczos->down) && allocate(arena, lanczos)) ||
           error_out_of_memory(error, "to scale %d x %d pixels", job.width, job.height);
}
