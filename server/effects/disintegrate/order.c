#include "effects/disintegrate/order.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/fields.h"
#include "effects/disintegrate/veins.h"

enum { PACE_BINS = 32 };

/* One row of the visible part, with room to work on it. */
struct row {
    const struct site *site;
    int y, width; /* y counts from the top of the visible part */
    float *keys, *reach, *spare;
};

static void sweep_row(const struct row *row, enum order order)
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

static void ring_row(const struct row *row, float sign)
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

/* The row in units of grains. */
struct grain_line {
    float left, step, y;
    int row; /* of pixels */
};

static struct grain_line grain_line(const struct row *row)
{
    const struct site *site = row->site;
    return (struct grain_line){
        (site->visible.x + 0.5F - site->grain_origin.x) / site->grain_size.x,
        1 / site->grain_size.x,
        (site->visible.y + row->y + 0.5F - site->grain_origin.y) / site->grain_size.y,
        row->y,
    };
}

VECTORISED static void draw_lots(struct grain_line line, uint32_t salt, int width, float *restrict out)
{
    for (int x = 0; x < width; x++)
        out[x] = chance_unit(chance_hash((int)floorf(line.left + line.step * x), (int)floorf(line.y), salt));
}

/* From about 0 to 1, in lumps of the grain's size that are gritty down to the pixel. */
VECTORISED static void draw_crumbs(struct grain_line line, uint32_t salt, int width, float *restrict out)
{
    const float LUMPS = 0.45F, GRIT = 0.6F;
    const struct xy axis = { 0.8F, 0.6F }; /* askew, so that no lattice shows */
    for (int i = 0; i < width; i++) {
        float x = line.left + line.step * i;
        float lump = chance_noise(x * axis.x + line.y * axis.y, line.y * axis.x - x * axis.y, salt);
        out[i] = 0.5F + LUMPS * lump + GRIT * (chance_unit(chance_hash(i, line.row, salt)) - 0.5F);
    }
}

static void plain_row(const struct row *row)
{
    const struct picture_ref *order = &row->site->params->order;
    if (order->name)
        map_row(row);
    else if (order->choice == ORDER_VEINS)
        veins_row(row->site, row->y, row->keys, row->reach);
    else if (order->choice == ORDER_RANDOM)
        draw_lots(grain_line(row), chance_salt(row->site->stage->seed, SALT_TURN), row->width, row->keys);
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
    if (params->raggedness > 0) {
        fields_read_row(fields, FIELD_RAGS, row->y, row->width, row->spare);
        mix_in(row->spare, params->raggedness, row->width, row->keys);
    }
    if (params->shape == SHAPE_POWDER && params->wisps * params->softness > 0) {
        fields_read_row(fields, FIELD_STRANDS, row->y, row->width, row->spare);
        mix_in(row->spare, TONGUES * params->wisps * params->softness, row->width, row->keys);
    }
}

VECTORISED static void nudge(const float *restrict lots, float range, int width, float *restrict keys)
{
    for (int x = 0; x < width; x++)
        keys[x] = CLAMP(keys[x] + range * (lots[x] - 0.5F), 0.0F, 1.0F);
}

static void crumble_row(const struct row *row, float crumbs)
{
    const struct site *site = row->site;
    uint32_t salt = chance_salt(site->stage->seed, SALT_CRUMB);
    if (site->pixel_art)
        draw_lots(grain_line(row), salt, row->width, row->spare);
    else
        draw_crumbs(grain_line(row), salt, row->width, row->spare);
    nudge(row->spare, crumbs, row->width, row->keys);
}

VECTORISED static void pack_row(const struct row *row, const struct fields *fields, uint32_t *restrict words)
{
    const float MOTTLE_MIDDLE = 0.25F, MOTTLE_DEPTH = 0.35F;
    const float *restrict reach = row->reach, *restrict noise = row->spare;
    float flicker = row->site->params->flicker;
    int width = row->width;
    fields_read_row(fields, FIELD_MOTTLE, row->y, width, row->spare);
    for (int x = 0; x < width; x++) {
        float share = reach[x] * (1 - flicker * (MOTTLE_MIDDLE + MOTTLE_DEPTH * noise[x]));
        words[x] = (uint32_t)(int)CLAMP(share * 255, 1.0F, 255.0F) << 16;
    }
    fields_read_row(fields, FIELD_STRANDS, row->y, width, row->spare);
    for (int x = 0; x < width; x++)
        words[x] |= (uint32_t)(int)(noise[x] * 255) << 24;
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

VECTORISED static void stretch(struct span range, int count, float *keys)
{
    const float LEAST_RANGE = 1e-4F; /* with less, everything leaves together at the start */
    float scale = range.most - range.least > LEAST_RANGE ? 1 / (range.most - range.least) : 0;
    for (int i = 0; i < count; i++)
        keys[i] = CLAMP((keys[i] - range.least) * scale, 0.0F, 1.0F);
}

/* `curve[i]` becomes the share of the picture whose key is under i / PACE_BINS. */
static void count_shares(const struct site *site, const float *keys, float curve[PACE_BINS + 1])
{
    enum { SAMPLES_PER_SIDE = 128 };
    struct rect area = site->visible;
    int step = 1 + LESSER(area.width, area.height) / SAMPLES_PER_SIDE;
    for (int y = step / 2; y < area.height; y += step) {
        for (int x = step / 2; x < area.width; x += step) {
            int alpha = image_at(site->stage->source, area.x + x, area.y + y)[3];
            int bin = (int)(keys[y * area.width + x] * PACE_BINS);
            curve[1 + LESSER(bin, PACE_BINS - 1)] += alpha;
        }
    }
    for (int i = 1; i <= PACE_BINS; i++)
        curve[i] += curve[i - 1] + 1e-3F;
    for (int i = 1; i <= PACE_BINS; i++)
        curve[i] /= curve[PACE_BINS];
}

VECTORISED static void follow_curve(const float *restrict curve, float share, int count, float *restrict keys)
{
    for (int i = 0; i < count; i++) {
        int bin = LESSER((int)(keys[i] * PACE_BINS), PACE_BINS - 1);
        keys[i] =
            chance_blend(keys[i], chance_blend(curve[bin], curve[bin + 1], keys[i] * PACE_BINS - bin), share);
    }
}

static void even_pace(const struct site *site, float *keys)
{
    float curve[PACE_BINS + 1] = { 0 };
    count_shares(site, keys, curve);
    follow_curve(curve, site->params->pace, site->visible.width * site->visible.height, keys);
}

static struct row row_new(struct arena *arena, const struct site *site)
{
    struct row row = { .site = site, .width = site->visible.width };
    row.reach = ARENA_ARRAY(arena, float, row.width);
    row.spare = ARENA_ARRAY(arena, float, row.width);
    for (int x = 0; x < row.width; x++)
        row.reach[x] = 1;
    return row;
}

/* Returns the range of the keys that is to become 0 to 1. */
static struct span fill_map(struct row row, const struct fields *fields, const struct order_map *map)
{
    bool animated = row.site->stage->source_is_animated;
    struct span shown = { INFINITY, -INFINITY }, whole = shown;
    for (row.y = 0; row.y < row.site->visible.height; row.y++) {
        size_t offset = (size_t)row.y * (size_t)row.width;
        row.keys = map->keys + offset;
        plain_row(&row);
        roughen_row(&row, fields);
        extend_range(&row, 1, &shown);
        if (animated)
            extend_range(&row, 0, &whole);
        pack_row(&row, fields, map->words + offset);
    }
    return animated ? range_to_stretch(shown, whole) : shown;
}

bool order_bake(struct arena *arena, const struct site *site, float crumbs, struct order_map *map,
                struct error *error)
{
    int count = site->visible.width * site->visible.height;
    map->keys = arena_try_alloc(arena, sizeof(float) * (size_t)count);
    map->words = arena_try_alloc(site->stage->arena, sizeof(uint32_t) * (size_t)count);
    if (!map->keys || !map->words)
        return error_out_of_memory(error, "to order the pixels");

    struct fields fields = fields_bake(arena, site);
    struct row row = row_new(arena, site);
    stretch(fill_map(row, &fields, map), count, map->keys);
    if (site->params->pace > 0)
        even_pace(site, map->keys);
    /* Crumbs come last, so that the front lies in the same place on a canvas too small to have any. */
    for (row.keys = map->keys; crumbs > 0 && row.y < site->visible.height; row.y++, row.keys += row.width)
        crumble_row(&row, crumbs);
    return true;
}
