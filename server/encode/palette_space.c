#include "encode/palette_space.h"

#include <math.h>

enum { LANES = 8, INDEX_MASK = PALETTE_MOST - 1 };

/* The squares are 3, 4 and 2 ninths; alpha's follows from the average over two pages. */
static const float axis_scale[SPOT_AXES] = { 0.57735F, 0.66667F, 0.47140F, 0.5F };
static const float BARRED = 1e9F;
static const float FEW_APART = 14; /* the least distance */

struct spot spot_of(uint32_t color)
{
    float alpha = (float)pixel_alpha(color);
    uint32_t channels[] = { pixel_red(color), pixel_green(color), pixel_blue(color) };
    struct spot spot = { .at[3] = alpha * axis_scale[3] };
    for (int axis = 0; axis < COLOR_AXES; axis++)
        spot.at[axis] = (channels[axis] * (1 / 255.F) - 0.5F) * alpha * axis_scale[axis];
    return spot;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)lrintf(CLAMP(value, 0, 255));
}

uint32_t spot_color(struct spot spot)
{
    float alpha = fmaxf(spot.at[3] / axis_scale[3], 1);
    uint8_t channels[4] = { [3] = to_byte(alpha) };
    for (int axis = 0; axis < COLOR_AXES; axis++)
        channels[axis] = to_byte((spot.at[axis] / (alpha * axis_scale[axis]) + 0.5F) * 255);
    return pixel_load(channels, 0);
}

void palette_space_init(struct palette_space *space, const struct palette *palette)
{
    space->count = (palette->count + LANES - 1) / LANES * LANES;
    for (int entry = 0; entry < space->count; entry++) {
        uint32_t color = pixel_load(palette->entries[entry], 0);
        struct spot spot = spot_of(color);
        for (int axis = 0; axis < SPOT_AXES; axis++)
            space->at[axis][entry] = spot.at[axis];
        bool used = entry < palette->count;
        space->penalty[AMONG_ALL][entry] = used ? 0 : BARRED;
        space->penalty[AMONG_OPAQUE][entry] = used && among_for(color) == AMONG_OPAQUE ? 0 : BARRED;
        space->penalty[AMONG_FEW][entry] = BARRED;
        space->partners[entry].are_found = false;
    }
    for (int entry = palette->translucent_count; entry < palette->count; entry++) {
        float distance;
        palette_space_nearest(space, spot_of(pixel_load(palette->entries[entry], 0)), AMONG_FEW, &distance);
        if (distance > FEW_APART * FEW_APART)
            space->penalty[AMONG_FEW][entry] = space->penalty[AMONG_OPAQUE][entry];
    }
}

/* Floats from 0 up sort as their bits do. With the entry in the lowest bits, a minimum finds both. */
union ranking {
    float score;
    int32_t bits;
};

static inline int32_t rank(float score, int entry)
{
    return ((union ranking){ .score = score }.bits & ~INDEX_MASK) | entry;
}

static inline int32_t rank_by_distance(const struct palette_space *space, struct spot spot, enum among among,
                                       int entry)
{
    float sum = space->penalty[among][entry];
    for (int axis = 0; axis < SPOT_AXES; axis++) {
        float gap = space->at[axis][entry] - spot.at[axis];
        sum += gap * gap;
    }
    return rank(sum, entry);
}

VECTORISED int palette_space_nearest(const struct palette_space *space, struct spot spot, enum among among,
                                     float *distance)
{
    int32_t best = INT32_MAX;
    for (int entry = 0; entry < (space->count & -LANES); entry++) {
        int32_t ranked = rank_by_distance(space, spot, among, entry);
        best = LESSER(best, ranked);
    }
    *distance = (union ranking){ .bits = best & ~INDEX_MASK }.score;
    return best & INDEX_MASK;
}

/* The highest limit that at most `wanted` of the ranks lie below, and that no barred entry does. */
static inline int32_t limit_for(const int32_t *ranks, int count, int wanted)
{
    int32_t limit = 0;
    for (int32_t bit = 1 << 30; bit >= 1 << 18; bit /= 2) {
        int below = 0;
        for (int i = 0; i < count; i++)
            below += ranks[i] < (limit | bit);
        limit |= below <= wanted ? bit : 0;
    }
    return LESSER(limit, rank(BARRED, 0));
}

/* The entry is among its own partners, and fills any places that are left. */
VECTORISED static void find_partners(const struct palette_space *space, int entry, struct partners *partners)
{
    struct spot from;
    for (int axis = 0; axis < SPOT_AXES; axis++)
        from.at[axis] = space->at[axis][entry];
    int32_t ranks[PALETTE_MOST];
    int count = space->count & -LANES, found = 0;
    for (int other = 0; other < count; other++)
        ranks[other] = rank_by_distance(space, from, AMONG_OPAQUE, other);
    int32_t limit = limit_for(ranks, count, PARTNERS_MOST);
    memset(partners->entries, entry, sizeof partners->entries);
    for (int other = 0; other < count; other++)
        if (ranks[other] < limit)
            partners->entries[found++] = (uint8_t)other;
    for (int i = 0; i < PARTNERS_MOST; i++) {
        partners->lengths[i] = 1e-3F; /* never 0 */
        for (int axis = 0; axis < COLOR_AXES; axis++) {
            float step = partners->steps[axis][i] = space->at[axis][partners->entries[i]] - from.at[axis];
            partners->lengths[i] += step * step;
        }
    }
    partners->are_found = true;
}

/*
 * With e from the nearest entry to the spot, d from there to the partner and c the noise cost, a share t
 * costs |e - t d|^2 + c t (1 - t) |d|^2. That is least at t = pull / ((1 - c) |d|^2), for pull = e.d - c
 * |d|^2 / 2, and saves pull t.
 */
VECTORISED int palette_space_partner(struct palette_space *space, struct spot spot, int nearest,
                                     float noise_cost, float *share)
{
    struct partners *partners = &space->partners[nearest];
    if (!partners->are_found)
        find_partners(space, nearest, partners);
    float pulls[PARTNERS_MOST];
    int32_t best = 0;
    for (int i = 0; i < PARTNERS_MOST; i++) {
        float pull = -noise_cost / 2 * partners->lengths[i];
        for (int axis = 0; axis < COLOR_AXES; axis++)
            pull += partners->steps[axis][i] * (spot.at[axis] - space->at[axis][nearest]);
        pulls[i] = GREATER(pull, 0);
        int32_t ranked = rank(pulls[i] * pulls[i] / partners->lengths[i], i);
        best = GREATER(best, ranked);
    }
    int place = best & INDEX_MASK;
    *share = pulls[place] / ((1 - noise_cost) * partners->lengths[place]);
    return partners->entries[place];
}
