#include "effects/disintegrate/site.h"

#include <math.h>
#include <string.h>

enum { LEAST_BLOCK = 2 /* canvas pixels */, LEAST_BLOCKS_HIGH = 8 };

bool site_sees(const struct site *site, int left, int right, int y)
{
    const uint8_t *row = image_at(site->stage->source, 0, y);
    for (int x = left; x < right; x++)
        if (row[4 * x + 3] >= site->least_alpha)
            return true;
    return false;
}

static struct rect visible_bounds(const struct site *site)
{
    struct rect picture = site->stage->picture;
    int end = picture.x + picture.width;
    int left = end, right = picture.x, top = -1, bottom = -1;
    for (int y = picture.y; y < picture.y + picture.height; y++) {
        if (!site_sees(site, picture.x, end, y))
            continue;
        top = top < 0 ? y : top;
        bottom = y + 1;
        while (site_sees(site, picture.x, left, y))
            left--;
        while (site_sees(site, right, end, y))
            right++;
    }
    return top < 0 ? picture : (struct rect){ left, top, right - left, bottom - top };
}

struct moments {
    double mass, x, y;
};

VECTORISED static void weigh_row(const struct site *site, int y, struct moments *moments)
{
    const uint32_t *row = (const uint32_t *)image_at(site->stage->source, site->visible.x, y);
    uint64_t mass = 0, moment = 0;
    for (uint32_t x = 0; x < (uint32_t)site->visible.width; x++) {
        mass += row[x] >> 24;
        moment += (uint64_t)(row[x] >> 24) * x;
    }
    moments->mass += mass;
    moments->x += moment + mass * (site->visible.x + 0.5);
    moments->y += mass * (y + 0.5);
}

static struct xy find_center(const struct site *site)
{
    struct rect picture = site->stage->picture;
    struct xy share = site->params->center;
    if (isnan(share.x)) {
        struct moments moments = { 0 };
        for (int y = 0; y < site->visible.height; y++)
            weigh_row(site, site->visible.y + y, &moments);
        if (moments.mass > 0)
            return (struct xy){ moments.x / moments.mass, moments.y / moments.mass };
        share = (struct xy){ 0.5F, 0.5F };
    }
    return (struct xy){ picture.x + share.x * picture.width, picture.y + share.y * picture.height };
}

/* The places along one axis where the colour changes, in source pixels. */
struct changes {
    float origin, step;
    int first, count;
    int spacing; /* divides the distance between any two */
};

static void note_change(struct changes *changes, int canvas_position)
{
    int at = (int)lroundf((canvas_position - changes->origin) / changes->step);
    if (changes->count++ == 0)
        changes->first = at;
    changes->spacing =
        common_divisor(changes->spacing, at > changes->first ? at - changes->first : changes->first - at);
}

/* A reduced source changes only every so many of its own pixels, which is no sign of blocks. */
static bool rules_out_blocks(const struct changes *changes, int spacing)
{
    return spacing == 1 || (spacing > 0 && spacing * changes->step < LEAST_BLOCK);
}

/*
 * The side, in source pixels, of the blocks of a file that is itself enlarged pixel art; otherwise 1. Moves
 * `origin` to a corner of a block. A photograph is ruled out within its first row.
 */
static int block_side(const struct site *site, struct xy *origin)
{
    enum { LEAST_CHANGES = 8 };
    const struct stage *stage = site->stage;
    struct rect area = site->visible;
    struct changes across = { .origin = origin->x, .step = stage->grid_step.x };
    struct changes down = { .origin = origin->y, .step = stage->grid_step.y };
    for (int y = area.y; y < area.y + area.height; y++) {
        const uint8_t *row = image_at(stage->source, area.x, y);
        if (y > area.y) {
            if (memcmp(row, image_at(stage->source, area.x, y - 1), (size_t)area.width * 4) == 0)
                continue;
            note_change(&down, y);
        }
        for (size_t x = 1; x < (size_t)area.width; x++)
            if (memcmp(row + 4 * x, row + 4 * (x - 1), 4) != 0)
                note_change(&across, area.x + (int)x);
        if (rules_out_blocks(&across, across.spacing) || rules_out_blocks(&down, down.spacing))
            return 1;
    }
    int side = common_divisor(across.spacing, down.spacing);
    if (LESSER(across.count, down.count) < LEAST_CHANGES || side == 0 || rules_out_blocks(&down, side) ||
        side * down.step * LEAST_BLOCKS_HIGH > site->unit)
        return 1;
    *origin = (struct xy){ origin->x + across.first * across.step, origin->y + down.first * down.step };
    return side;
}

/* The nearest length to `wanted` that is a whole number of source pixels, where those are large enough to
 * see. */
static float grain_side(float wanted, float source_pixel)
{
    return source_pixel > 1 ? source_pixel * fmaxf(1, roundf(wanted / source_pixel)) : fmaxf(wanted, 1);
}

/* Squares and bars also keep to a sprite that was smoothed, unless its pixels are too small or too few. */
static bool follows_pixels(const struct site *site, struct xy pixel)
{
    float side = fminf(pixel.x, pixel.y);
    return site->pixel_art || (site->params->shape != SHAPE_POWDER && side >= LEAST_BLOCK &&
                               side * LEAST_BLOCKS_HIGH <= site->unit);
}

static void lay_grain_grid(struct site *site)
{
    const struct stage *stage = site->stage;
    site->grain_origin = stage->grid_origin;
    int block = block_side(site, &site->grain_origin);
    struct xy pixel = { stage->grid_step.x * block, stage->grid_step.y * block };
    site->pixel_art = (stage->nearest || block > 1) && fminf(pixel.x, pixel.y) >= LEAST_BLOCK;
    if (!follows_pixels(site, pixel))
        pixel = (struct xy){ 1, 1 };
    float wanted = site->params->grain * site->unit;
    site->grain_size = (struct xy){ grain_side(wanted, pixel.x), grain_side(wanted, pixel.y) };
}

static struct xy downwind(const struct disintegrate *params)
{
    const float TYPICAL_AGE = 0.15F;
    float x = params->wind.x + TYPICAL_AGE * params->gravity.x;
    float y = params->wind.y + TYPICAL_AGE * params->gravity.y;
    float angle = x == 0 && y == 0 ? params->direction * (float)M_PI / 180 : atan2f(y, x);
    return (struct xy){ cosf(angle), sinf(angle) };
}

struct site site_survey(const struct disintegrate *params, const struct stage *stage)
{
    struct site site = {
        .params = params,
        .stage = stage,
        .unit = stage->picture.height,
        .least_alpha = stage->source_is_animated ? 0 : 1,
        .downwind = downwind(params),
    };
    site.visible = visible_bounds(&site);
    site.center = find_center(&site);
    lay_grain_grid(&site);
    return site;
}
