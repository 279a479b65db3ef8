#include "effects/disintegrate/schedule.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/life.h"
#include "image/pixel.h"

/* The share of the softness that shows as crumbs; the rest is an even fade. */
static float crumb_share(const struct site *site)
{
    const float CRUMBS = 0.3F, BLOCK_CRUMBS = 0.8F;
    if (site->params->shape != SHAPE_POWDER)
        return 0;
    return site->pixel_art ? BLOCK_CRUMBS : CRUMBS;
}

/* How far crumbs spread the keys. Tiny ones would only pepper the front, so they fade away. */
static float crumb_range(const struct site *site)
{
    const float UNSEEN_SIZE = 1, CLEAR_SIZE = 2.5F; /* pixels */
    float size = site->params->grain * site->unit;
    float clarity = site->pixel_art ? 1 : CLAMP((size - UNSEEN_SIZE) / (CLEAR_SIZE - UNSEEN_SIZE), 0, 1);
    return site->params->softness * crumb_share(site) * clarity;
}

/* The time that the front takes to cross the picture, which is never quite 0. */
static float sweep_of(const struct site *site)
{
    const float LEAST_SWEEP = 1e-4F;
    return fmaxf(1 - site->params->lifetime, LEAST_SWEEP);
}

/* The share of the sweep that one pixel takes to leave: at least enough to smooth the front's outline. */
static float window_share(const struct site *site)
{
    const float OUTLINE_PIXELS = 0.8F, MOST_FOR_OUTLINE = 0.02F;
    return fmaxf(site->params->softness * (1 - crumb_share(site)),
                 fminf(OUTLINE_PIXELS / site->unit, MOST_FOR_OUTLINE));
}

/* The order's words, and the time of the last pixel in them. */
struct order_map {
    uint32_t *words;
    float span;
};

/* From 0 to 1. Blends the four nearest pixels, so that a piece leaves at the same time on a canvas of any
 * size. */
static float key_at(const struct site *site, const struct order_map *map, struct xy position)
{
    struct rect area = site->visible;
    float x = CLAMP(position.x - area.x - 0.5F, 0, area.width - 1),
          y = CLAMP(position.y - area.y - 0.5F, 0, area.height - 1);
    int left = (int)x, top = (int)y, right = LESSER(left + 1, area.width - 1);
    const uint32_t *above = map->words + (size_t)top * (size_t)area.width;
    const uint32_t *below = top + 1 < area.height ? above + area.width : above;
    float time =
        chance_blend(chance_blend(order_time(above[left]), order_time(above[right]), x - left),
                     chance_blend(order_time(below[left]), order_time(below[right]), x - left), y - top);
    return time > 0 ? time / map->span : 0;
}

/* Gives each piece a key from 0 to 1, in its `release`, and returns their range. */
static struct span key_pieces(const struct site *site, const struct order_map *map, float pivot,
                              struct buffer *pieces)
{
    struct piece *all = (struct piece *)pieces->data;
    struct span range = { 1, 0 };
    for (size_t i = 0; i < pieces->size / sizeof *all; i++) {
        struct xy middle = { all[i].corner.x + pivot * (all[i].a.x + all[i].b.x),
                             all[i].corner.y + pivot * (all[i].a.y + all[i].b.y) };
        float lateness = chance_unit(hash_cell((int)all[i].lot, 0, SALT_TURN));
        all[i].release = chance_blend(key_at(site, map, middle), lateness, site->params->softness);
        range = (struct span){ LESSER(range.least, all[i].release), GREATER(range.most, all[i].release) };
    }
    return range;
}

static bool holds_anything(const struct site *site, const struct piece *piece)
{
    int y, bottom;
    for (cut_rows(site, piece, &y, &bottom); y < bottom; y++) {
        struct pixel_run run = cut_run(site, piece, y);
        if (site_sees(site, run.left, run.right, y))
            return true;
    }
    return false;
}

static void drop_empty_pieces(const struct site *site, struct buffer *pieces)
{
    struct piece *all = (struct piece *)pieces->data;
    size_t kept = 0;
    for (size_t i = 0; i < pieces->size / sizeof *all; i++)
        if (holds_anything(site, &all[i]))
            all[kept++] = all[i];
    pieces->size = kept * sizeof *all;
}

static void stamp_time(const struct site *site, const struct piece *piece, uint32_t time, uint32_t *words)
{
    int y, bottom;
    for (cut_rows(site, piece, &y, &bottom); y < bottom; y++) {
        struct pixel_run run = cut_run(site, piece, y);
        uint32_t *row = words + (size_t)(y - site->visible.y) * (size_t)site->visible.width;
        for (int x = run.left - site->visible.x; x < run.right - site->visible.x; x++)
            row[x] = (row[x] & ~(uint32_t)ORDER_TIME_MASK) | time;
    }
}

static void time_pieces(const struct site *site, const struct order_map *map, struct schedule *schedule)
{
    const float SHARD_CRACK_SHARE = 0.125F, AT_ONCE = 1e-9F;
    bool shards = site->params->shape == SHAPE_SHARD;
    (shards ? cut_shards : cut_grid)(site, schedule->pieces);
    if (shards)
        drop_empty_pieces(site, schedule->pieces);
    schedule->window = AT_ONCE;
    schedule->crack_share = shards ? SHARD_CRACK_SHARE : 1;

    struct span range = key_pieces(site, map, shards ? 1.0F / 3 : 0.5F, schedule->pieces);
    float scale = range.most > range.least ? sweep_of(site) / (range.most - range.least) : 0;
    struct piece *all = (struct piece *)schedule->pieces->data;
    for (size_t i = 0; i < schedule->pieces->size / sizeof *all; i++) {
        /* The piece and its pixels agree to the last bit, so that no frame shows both or neither. */
        uint32_t time =
            (uint32_t)((all[i].release - range.least) * scale * schedule->crack_share * ORDER_TIME_STEPS);
        all[i].release = time / (schedule->crack_share * ORDER_TIME_STEPS);
        stamp_time(site, &all[i], time, map->words);
    }
}

static void time_flakes(const struct site *site, const struct order_map *map, struct buffer *flakes)
{
    cut_flakes(site, flakes);
    key_pieces(site, map, 0.5F, flakes);
    struct piece *all = (struct piece *)flakes->data;
    for (size_t i = 0; i < flakes->size / sizeof *all; i++)
        all[i].release *= sweep_of(site);
}

/* Times are compared as whole steps, because a search over floats does not vectorise. */
ALWAYS_INLINE struct schedule_run survey_run(const struct site *site, const uint8_t *pixels,
                                             const uint32_t *words, int count, struct schedule *schedule)
{
    float longest = life_for(site->params).longest * ORDER_TIME_STEPS, wisps = site->params->wisps;
    int earliness = 0, last = 0, end = 0, seen_count = 0; /* `earliness` is ORDER_TIME_STEPS less the time */
    for (int x = 0; x < count; x++) {
        int seen = -((int)pixel_alpha(pixel_load(pixels, x)) >= site->least_alpha);
        int time = (int)(words[x] & ORDER_TIME_MASK);
        int gone = time + (int)(longest * order_life_share(words[x], wisps));
        earliness = GREATER(earliness, (ORDER_TIME_STEPS - time) & seen);
        last = GREATER(last, time & seen);
        end = GREATER(end, gone & seen);
        seen_count -= seen;
    }
    schedule->visible_count += seen_count;
    const float STEP = 1.0F / ORDER_TIME_STEPS;
    return (struct schedule_run){ 1 - earliness * STEP, last * STEP, (end + 1) * STEP + schedule->window };
}

VECTORISED static void survey_row(const struct site *site, int y, struct schedule *schedule)
{
    const uint8_t *pixels = image_at(site->stage->source, site->visible.x, site->visible.y + y);
    int width = site->visible.width, length = SCHEDULE_RUN * schedule->stride;
    const uint32_t *words = schedule->words + (size_t)y * (size_t)width;
    struct schedule_run *run = schedule->runs + (size_t)y * (size_t)schedule->runs_per_row;
    for (int x = 0; x < width; x += length)
        *run++ = survey_run(site, pixels + 4 * (size_t)x, words + x, LESSER(length, width - x), schedule);
}

static void survey_runs(const struct site *site, struct schedule *schedule)
{
    int length = SCHEDULE_RUN * schedule->stride;
    schedule->runs_per_row = (site->visible.width + length - 1) / length;
    schedule->runs =
        ARENA_ARRAY(site->stage->arena, struct schedule_run, schedule->runs_per_row * site->visible.height);
    for (int y = 0; y < site->visible.height; y++)
        survey_row(site, y, schedule);
}

/* Past a size, a particle of powder stands for several pixels. */
static int stride_for(const struct site *site)
{
    const float MOST_PARTICLES = 2.5e6F;         /* keeps the sums within any driver's buffers */
    const float HAZY_PARTICLES_PER_HEIGHT = 640; /* finer specks would be lost in the haze */
    int stride = (int)ceilf(sqrtf((float)site->stage->width * site->stage->height / MOST_PARTICLES));
    return site->params->haze > 0 ? GREATER(stride, (int)(site->unit / HAZY_PARTICLES_PER_HEIGHT)) : stride;
}

bool schedule_bake(const struct site *site, bool as_powder, struct schedule *schedule, struct error *error)
{
    const float WHOLE_SPAN = (float)ORDER_TIME_MASK / ORDER_TIME_STEPS; /* pieces scale it for themselves */
    struct arena *arena = site->stage->arena;
    struct image memory; /* a word takes as much as a pixel */
    if (!image_new(arena, site->visible.width, site->visible.height, &memory, error))
        return false;
    float window = as_powder ? window_share(site) : 0;
    struct order_map map = { (uint32_t *)memory.pixels,
                             as_powder ? (1 - window) * sweep_of(site) : WHOLE_SPAN };
    order_bake(site, map.span, crumb_range(site), map.words);

    *schedule = (struct schedule){
        .words = map.words,
        .window = window * sweep_of(site),
        .stride = stride_for(site),
        .crack_share = 1,
        .pieces = buffer_new(arena),
        .flakes = buffer_new(arena),
    };
    time_flakes(site, &map, schedule->flakes);
    if (!as_powder)
        time_pieces(site, &map, schedule);
    survey_runs(site, schedule);
    return true;
}
