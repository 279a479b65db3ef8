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
    for (int axis = 0; axis < 3; axis++)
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
    for (int axis = 0; axis < 3; axis++)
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

VECTORISED int palette_space_nearest(const struct palette_space *space, struct spot spot, enum among among,
                                     float *distance)
{
    const float *penalty = space->penalty[among];
    int32_t best = INT32_MAX;
    for (int entry = 0; entry < (space->count & -LANES); entry++) {
        float sum = penalty[entry];
        for (int axis = 0; axis < SPOT_AXES; axis++) {
            float gap = space->at[axis][entry] - spot.at[axis];
            sum += gap * gap;
        }
        int32_t ranked = rank(sum, entry);
        best = LESSER(best, ranked);
    }
    *distance = (union ranking){ .bits = best & ~INDEX_MASK }.score;
    return best & INDEX_MASK;
}

/*
 * With e from the nearest entry to the spot, d from there to the partner and c the noise cost, a share t
 * costs |e - t d|^2 + c t (1 - t) |d|^2. That is least at t = pull / ((1 - c) |d|^2), for pull = e.d - c
 * |d|^2 / 2, and saves pull t. `*length` is |d|^2.
 */
static inline float pull_towards(const struct palette_space *space, int entry, struct spot from,
                                 struct spot miss, float noise_cost, float *length)
{
    float along = 0;
    *length = 1e-3F; /* never 0 */
    for (int axis = 0; axis < SPOT_AXES; axis++) {
        float step = space->at[axis][entry] - from.at[axis];
        along += step * miss.at[axis];
        *length += step * step;
    }
    float pull = along - noise_cost / 2 * *length;
    return GREATER(pull, 0);
}

VECTORISED int palette_space_partner(const struct palette_space *space, struct spot spot, int nearest,
                                     float noise_cost, float *share)
{
    const float *penalty = space->penalty[AMONG_OPAQUE];
    struct spot from;
    struct spot miss;
    for (int axis = 0; axis < SPOT_AXES; axis++) {
        from.at[axis] = space->at[axis][nearest];
        miss.at[axis] = spot.at[axis] - from.at[axis];
    }
    int32_t best = 0;
    float length;
    for (int entry = 0; entry < (space->count & -LANES); entry++) {
        float pull = pull_towards(space, entry, from, miss, noise_cost, &length);
        int32_t ranked = rank(pull * pull / length - penalty[entry], entry);
        best = GREATER(best, ranked);
    }
    int partner = best > INDEX_MASK ? best & INDEX_MASK : nearest;
    float pull = pull_towards(space, partner, from, miss, noise_cost, &length);
    *share = pull / ((1 - noise_cost) * length);
    return partner;
}
