#include "effects/disintegrate/order.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/crumbs.h"
#include "effects/disintegrate/fields.h"
#include "effects/disintegrate/veins.h"

#include <string.h>

enum { PACE_BINS = 32 };

/* One row of the visible part, with room to work on it. */
struct row {
    const struct site *site;
    int y, width; /* y counts from the top of the visible part */
    float *keys, *reach, *spare;
    uint32_t *words;
};

VECTORISED static void sweep_row(const struct row *row, enum order order)
{
    static const struct xy travels[] = {
        [ORDER_DOWN] = { 0, 1 },         [ORDER_UP] = { 0, -1 },           [ORDER_LEFT] = { -1, 0 },
        [ORDER_RIGHT] = { 1, 0 },        [ORDER_DOWN_LEFT] = { -1, 0.6F }, [ORDER_DOWN_RIGHT] = { 1, 0.6F },
        [ORDER_UP_LEFT] = { -1, -0.6F }, [ORDER_UP_RIGHT] = { 1, -0.6F },
    };
    struct xy travel = travels[order];
    struct rect area = row->site->visible;
    float length = fabsf(travel.x) * area.width + fabsf(travel.y) * area.height;
    float step = travel.x / length, start = travel.y * row->y / length;
    for (int x = 0; x < row->width; x++)
        row->keys[x] = start + step * x;
}

VECTORISED static void ring_row(const struct row *row, float sign)
{
    struct rect area = row->site->visible;
    float left = area.x + 0.5F - row->site->center.x, dy = area.y + row->y + 0.5F - row->site->center.y;
    float scale = sign * 2 / hypotf(area.width, area.height);
    for (int x = 0; x < row->width; x++)
        row->keys[x] = scale * sqrtf((left + x) * (left + x) + dy * dy);
}

/* A transparent part of the map counts as white. */
static void map_row(const struct row *row)
{
    const struct stage *stage = row->site->stage;
    struct rect area = row->site->visible;
    const uint8_t *pixel = image_at(&stage->pictures[row->site->params->order.slot],
                                    area.x - stage->picture.x, area.y - stage->picture.y + row->y);
    for (int x = 0; x < row->width; x++, pixel += 4)
        row->keys[x] = (0.299F * pixel[0] + 0.587F * pixel[1] + 0.114F * pixel[2] + 255 - pixel[3]) / 255;
}

static void plain_row(const struct row *row, struct veins *veins)
{
    const struct picture_ref *order = &row->site->params->order;
    if (order->name)
        map_row(row);
    else if (order->choice == ORDER_VEINS)
        veins_read_row(veins, row->y, row->keys, row->reach);
    else if (order->choice == ORDER_RANDOM)
        crumbs_draw_lots(row->site, SALT_TURN, row->y, row->keys);
    else if (order->choice == ORDER_OUTWARD || order->choice == ORDER_INWARD)
        ring_row(row, order->choice == ORDER_OUTWARD ? 1 : -1);
    else
        sweep_row(row, order->choice);
}

VECTORISED static void mix_in(const float *restrict other, float share, int width, float *restrict keys)
{
    for (int x = 0; x < width; x++)
        keys[x] = chance_blend(keys[x], other[x], share);
}

/* Strands hold on longer, so that each wisp streams from a tongue of the picture. */
static void roughen_row(const struct row *row, const struct fields *fields)
{
    const float TONGUES = 0.5F; /* as a share of the softness */
    const struct disintegrate *params = row->site->params;
    if (params->raggedness > 0)
        mix_in(fields_read_row(fields, FIELD_RAGS, row->y, row->spare), params->raggedness, row->width,
               row->keys);
    if (params->shape == SHAPE_POWDER && params->wisps * params->softness > 0)
        mix_in(fields_read_row(fields, FIELD_STRANDS, row->y, row->spare),
               TONGUES * params->wisps * params->softness, row->width, row->keys);
}

/* Until the range of the keys is known, a pixel's word is its key as a float, with its reach in the last
 * byte. */
VECTORISED static void put_aside(const struct row *row, const float *mottle)
{
    const float MOTTLE_MIDDLE = 0.25F, MOTTLE_DEPTH = 0.35F;
    float flicker = row->site->params->flicker;
    uint32_t *restrict words = row->words;
    memcpy(words, row->keys, sizeof *words * (size_t)row->width);
    for (int x = 0, width = row->width; x < width; x++) {
        float share = row->reach[x] * (mottle ? 1 - flicker * (MOTTLE_MIDDLE + MOTTLE_DEPTH * mottle[x]) : 1);
        int reach = (int)(share * 255);
        words[x] = (words[x] & ~0xffU) | (uint32_t)CLAMP(reach, 1, 255);
    }
}

static inline float key_put_aside(uint32_t word)
{
    float key;
    word &= ~0xffU;
    memcpy(&key, &word, sizeof key);
    return key;
}

/* Keys are compared as fixed-point numbers, because a search over floats does not vectorise. */
VECTORISED static void extend_range(const struct row *row, int least_alpha, struct span *range)
{
    enum { ONE = 1 << 20, NONE = 1 << 30 };
    const struct site *site = row->site;
    const uint8_t *pixels = image_at(site->stage->source, site->visible.x, site->visible.y + row->y);
    int least = NONE, most = -NONE;
    for (int x = 0; x < row->width; x++) {
        int key = (int)(row->keys[x] * ONE), hidden = pixels[4 * x + 3] < least_alpha ? NONE : 0;
        least = LESSER(least, key + hidden);
        most = GREATER(most, key - hidden);
    }
    range->least = fminf(range->least, (float)least / ONE);
    range->most = fmaxf(range->most, (float)most / ONE);
}

/* An animated source goes by its first frame, unless that shows too little to stand for the rest. */
static struct span range_to_stretch(struct span shown, struct span whole)
{
    const float LEAST_SHARE = 0.2F;
    return shown.most - shown.least < LEAST_SHARE * (whole.most - whole.least) ? whole : shown;
}

/* What takes a key to its place between 0 and 1. */
struct pacing {
    float least, scale;
    /* If the pace is evened it then follows a curve: for each bin, 16 bits of its rise over 16 of its start.
     */
    uint32_t bins[PACE_BINS + 1];
};

static inline float stretched(const struct pacing *pacing, uint32_t word)
{
    return chance_within((key_put_aside(word) - pacing->least) * pacing->scale);
}

/* At a pace of 1, `curve[i]` becomes the share of the picture whose key is under i / PACE_BINS. */
static void even_pace(const struct site *site, const uint32_t *words, struct pacing *pacing)
{
    enum { SAMPLES_PER_SIDE = 128 };
    struct rect area = site->visible;
    float curve[PACE_BINS + 1] = { 0 };
    int step = 1 + LESSER(area.width, area.height) / SAMPLES_PER_SIDE, counts[PACE_BINS + 1] = { 0 };
    for (int y = step / 2; y < area.height; y += step)
        for (int x = step / 2; x < area.width; x += step)
            counts[(int)(stretched(pacing, words[y * area.width + x]) * PACE_BINS)] +=
                image_at(site->stage->source, area.x + x, area.y + y)[3];
    counts[PACE_BINS - 1] += counts[PACE_BINS];
    for (int i = 0; i < PACE_BINS; i++)
        curve[i + 1] = curve[i] + counts[i] + 1e-3F;
    for (uint32_t i = 1; i <= PACE_BINS; i++) {
        float key = chance_blend((float)i / PACE_BINS, curve[i] / curve[PACE_BINS], site->params->pace);
        pacing->bins[i] = GREATER((uint32_t)(key * UINT16_MAX), pacing->bins[i - 1]);
        pacing->bins[i - 1] |= (pacing->bins[i] - pacing->bins[i - 1]) << 16;
    }
}

static struct pacing pacing_for(const struct site *site, const uint32_t *words, struct span range)
{
    const float LEAST_RANGE = 1e-4F; /* with less, everything leaves together at the start */
    struct pacing pacing = { .least = range.least };
    pacing.scale = range.most - range.least > LEAST_RANGE ? 1 / (range.most - range.least) : 0;
    if (site->params->pace > 0)
        even_pace(site, words, &pacing);
    return pacing;
}

VECTORISED static void pace_row(const struct row *row, const struct pacing *pacing)
{
    float *restrict keys = row->keys;
    int width = row->width;
    for (int x = 0; x < width; x++)
        keys[x] = stretched(pacing, row->words[x]);
    if (row->site->params->pace == 0)
        return;
    for (int x = 0; x < width; x++) {
        int index = (int)(keys[x] * PACE_BINS);
        uint32_t bin = pacing->bins[index];
        keys[x] = ((int)(bin & UINT16_MAX) + (int)(bin >> 16) * (keys[x] * PACE_BINS - index)) *
                  (1.0F / UINT16_MAX);
    }
}

VECTORISED static void nudge(const float *restrict lots, float range, int width, float *restrict keys)
{
    for (int x = 0; x < width; x++)
        keys[x] = chance_within(keys[x] + range * (lots[x] - 0.5F));
}

VECTORISED static void pack_row(const struct row *row, float span, const float *strands)
{
    uint32_t *restrict words = row->words;
    for (int x = 0, width = row->width; x < width; x++)
        words[x] = (uint32_t)(int)(row->keys[x] * span * ORDER_TIME_STEPS) |
                   (words[x] & 0xff) << ORDER_REACH_SHIFT |
                   (strands ? (uint32_t)(int)(strands[x] * 255) << ORDER_STRAND_SHIFT : 0);
}

static struct row row_new(struct arena *arena, const struct site *site, uint32_t *words)
{
    struct row row = { .site = site, .width = site->visible.width, .words = words };
    row.keys = ARENA_ARRAY(arena, float, grid_row_room(site));
    row.reach = ARENA_ARRAY(arena, float, grid_row_room(site));
    row.spare = ARENA_ARRAY(arena, float, grid_row_room(site));
    for (int x = 0; x < row.width; x++)
        row.reach[x] = 1;
    return row;
}

/* Returns the range of the keys that is to become 0 to 1. */
static struct span find_keys(struct row row, const struct fields *fields, struct veins veins)
{
    bool animated = row.site->stage->source_is_animated;
    struct span shown = { INFINITY, -INFINITY }, whole = shown;
    for (; row.y < row.site->visible.height; row.y++, row.words += row.width) {
        plain_row(&row, &veins);
        roughen_row(&row, fields);
        extend_range(&row, 1, &shown);
        if (animated)
            extend_range(&row, 0, &whole);
        put_aside(&row, fields_read_row(fields, FIELD_MOTTLE, row.y, row.spare));
    }
    return animated ? range_to_stretch(shown, whole) : shown;
}

void order_bake(const struct site *site, float span, float crumbs, uint32_t *words)
{
    struct arena *arena = arena_new();
    struct fields fields = fields_bake(arena, site);
    struct row row = row_new(arena, site, words);
    struct pacing pacing = pacing_for(site, words, find_keys(row, &fields, veins_new(arena, site)));
    struct crumbs noise = crumbs > 0 ? crumbs_new(arena, site) : (struct crumbs){ 0 };
    for (; row.y < site->visible.height; row.y++, row.words += row.width) {
        pace_row(&row, &pacing);
        /* Crumbs come last, so that the front lies in the same place on a canvas too small to have any. */
        if (crumbs > 0) {
            crumbs_read_row(&noise, row.y, row.spare);
            nudge(row.spare, crumbs, row.width, row.keys);
        }
        pack_row(&row, span, fields_read_row(&fields, FIELD_STRANDS, row.y, row.spare));
    }
    arena_free(arena);
}
