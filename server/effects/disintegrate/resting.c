#include "effects/disintegrate/resting.h"

#include "effects/disintegrate/paint.h"

#include <math.h>

enum { CHUNK = 64 /* pixels that take the edge colours together */ };

enum run_state { RUN_EMPTY, RUN_UNTOUCHED, RUN_AT_FRONT };

/* A stretch of one row of the visible part. */
struct stretch {
    int count;
    const uint8_t *source;
    const uint32_t *words;
    const uint32_t *beside, *below; /* the words of a neighbour of each pixel, in its row and in its column */
};

static enum run_state state_of(const struct schedule_run *run, const struct resting *resting)
{
    if (resting->progress >= 1 || run->first > run->last ||
        resting->progress > run->last + resting->window + resting->afterglow)
        return RUN_EMPTY;
    return resting->progress + resting->edge_width <= run->first ? RUN_UNTOUCHED : RUN_AT_FRONT;
}

VECTORISED static void fade(struct resting resting, struct stretch stretch, uint8_t *restrict out)
{
    float per_window = 1 / resting.window;
    for (int i = 0; i < stretch.count; i++) {
        float left = chance_within(1 + (order_time(stretch.words[i]) - resting.progress) * per_window);
        pixel_store(out, i, blend_mix(0, pixel_load(stretch.source, i), (int)rintf(left * WHOLE_WEIGHT)));
    }
}

/* How long before it leaves this pixel takes the edge colours. The flicker is a wave made of parabolas. */
static inline float reach_of(const struct resting *resting, uint32_t word)
{
    const float DEPTH = 0.07F, RATE = 3, BANDS = 2.5F;
    float share = order_reach(word);
    float phase = share * BANDS + resting->progress * RATE;
    phase -= (int)phase + 0.5F;
    float dip = resting->flicker * DEPTH * (1 + phase * (8 - 16 * fabsf(phase)));
    return resting->edge_width * share * (1 - dip) + 1e-9F;
}

/* Pixels that are sampled together, as the sums of their samples. */
struct samples {
    float wait[CHUNK], spacing[CHUNK], per_reach[CHUNK];
    float r[CHUNK], g[CHUNK], b[CHUNK], a[CHUNK];
};

VECTORISED static void aim_samples(struct resting resting, struct stretch stretch,
                                   struct samples *restrict samples)
{
    const float LONGEST_CROSSING = 0.12F; /* of one pixel; more is a step in the order, not a slope */
    for (int i = 0; i < stretch.count; i++) {
        float time = order_time(stretch.words[i]);
        float slope =
            fabsf(order_time(stretch.beside[i]) - time) + fabsf(order_time(stretch.below[i]) - time);
        samples->spacing[i] = LESSER(slope, LONGEST_CROSSING) * (1.0F / resting.samples);
        samples->wait[i] = time - resting.progress - 0.5F * samples->spacing[i] * (resting.samples - 1);
        samples->per_reach[i] = 1 / reach_of(&resting, stretch.words[i]);
        samples->r[i] = samples->g[i] = samples->b[i] = samples->a[i] = 0;
    }
}

/* Colours crowd towards the front, where the detail is. Behind it, the first of them glows on. */
VECTORISED static void take_sample(struct resting resting, struct stretch stretch,
                                   struct samples *restrict samples)
{
    float per_window = 1 / resting.window, per_afterglow = 1 / (resting.afterglow + 1e-9F);
    uint32_t tints[CHUNK];
    for (int i = 0; i < stretch.count; i++)
        tints[i] =
            (int)rintf(sqrtf(chance_within((samples->wait[i] + resting.window) * samples->per_reach[i])) *
                       (RAMP_STOPS - 1));
    for (int i = 0; i < stretch.count; i++)
        tints[i] = resting.edge_ramp[tints[i]].tint;
    for (int i = 0; i < stretch.count; i++) {
        float wait = samples->wait[i], stay = wait + resting.window;
        struct paint tint = paint_of(tints[i]), own = paint_of(pixel_load(stretch.source, i));
        float left = chance_within(1 + wait * per_window), glow = chance_within(1 + stay * per_afterglow);
        float tinting = own.a * (1.0F / 255) * (left + (1 - left) * glow * glow);
        float kept = left * (1 - tint.a * (1.0F / 255));
        samples->r[i] += own.r * kept + tint.r * tinting;
        samples->g[i] += own.g * kept + tint.g * tinting;
        samples->b[i] += own.b * kept + tint.b * tinting;
        samples->a[i] += own.a * kept + tint.a * tinting;
        samples->wait[i] += samples->spacing[i];
    }
}

VECTORISED static void color_edge(struct resting resting, struct stretch stretch, uint8_t *restrict out)
{
    struct samples samples;
    aim_samples(resting, stretch, &samples);
    for (int i = 0; i < resting.samples; i++)
        take_sample(resting, stretch, &samples);
    for (int i = 0; i < stretch.count; i++) {
        struct paint sum = { samples.r[i], samples.g[i], samples.b[i], samples.a[i] };
        pixel_store(out, i, paint_pack(sum, 1.0F / resting.samples));
    }
}

/* As much of the row from `x` up to `end` as can be taken at once. The last column looks back for a
 * neighbour. */
static struct stretch stretch_at(const struct scene *scene, int x, int end, int y)
{
    struct rect area = scene->site.visible;
    const uint32_t *words = scene->schedule.words + (size_t)y * (size_t)area.width + x;
    bool last_column = x + 1 == area.width;
    return (struct stretch){
        .count = last_column ? 1 : LESSER(LESSER(end, area.width - 1) - x, CHUNK),
        .source = image_at(scene->site.stage->source, area.x + x, area.y + y),
        .words = words,
        .beside = last_column ? words - (x > 0) : words + 1,
        .below = y + 1 < area.height ? words + area.width : words - (y > 0 ? area.width : 0),
    };
}

/* `out` is the row of the visible part. */
static void paint_front(const struct resting *resting, int left, int right, int y, uint8_t *out)
{
    for (int x = left; x < right;) {
        struct stretch stretch = stretch_at(resting->scene, x, right, y);
        (resting->edge_ramp ? color_edge : fade)(*resting, stretch, out + 4 * (size_t)x);
        x += stretch.count;
    }
}

static void paint_visible(const struct resting *resting, int y, uint8_t *out)
{
    const struct site *site = &resting->scene->site;
    const struct schedule *schedule = &resting->scene->schedule;
    const struct schedule_run *runs = schedule_runs(schedule, y);
    const uint8_t *source = image_at(site->stage->source, site->visible.x, site->visible.y + y);
    for (int column = 0, left = 0; column < schedule->runs_per_row;) {
        enum run_state state = state_of(&runs[column], resting);
        while (column < schedule->runs_per_row && state_of(&runs[column], resting) == state)
            column++;
        int right = LESSER(column * SCHEDULE_RUN * schedule->stride, site->visible.width);
        if (state == RUN_UNTOUCHED)
            memcpy(out + 4 * (size_t)left, source + 4 * (size_t)left, 4 * (size_t)(right - left));
        else if (state == RUN_AT_FRONT)
            paint_front(resting, left, right, y, out);
        left = right;
    }
}

void resting_paint_row(const struct resting *resting, int y, uint8_t *row)
{
    const struct site *site = &resting->scene->site;
    memset(row, 0, 4 * (size_t)site->stage->width);
    if (y >= site->visible.y && y < site->visible.y + site->visible.height)
        paint_visible(resting, y - site->visible.y, row + 4 * (size_t)site->visible.x);
}

/* On a small canvas the edge colours are squeezed into a pixel or two, and would sparkle from one sample. */
static int samples_for(const struct site *site)
{
    enum { SAMPLES_PER_HEIGHT = 700, MOST_SAMPLES = 6 };
    return site->params->shape == SHAPE_POWDER ? (int)CLAMP(SAMPLES_PER_HEIGHT / site->unit, 1, MOST_SAMPLES)
                                               : 1;
}

struct resting resting_at(const struct scene *scene, float progress)
{
    const struct disintegrate *params = scene->site.params;
    struct resting resting = { .scene = scene, .progress = progress, .window = scene->schedule.window };
    /* Shards crack before the edge colours reach them, and take those colours as pieces. */
    if (params->edge_colors.count > 0 && params->shape != SHAPE_SHARD) {
        resting.edge_ramp = scene->ramps[RAMP_EDGE];
        resting.edge_width = scene_edge_width(scene, progress);
        resting.afterglow = LESSER(params->afterglow, params->lifetime);
        resting.flicker = params->flicker;
        resting.samples = samples_for(&scene->site);
    }
    return resting;
}
