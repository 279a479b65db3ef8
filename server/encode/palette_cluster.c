/* Splits the group with the most error until there are enough groups, then refines them by k-means. */
#include "encode/palette_cluster.h"

#include <math.h>
#include <stdlib.h>

enum { REFINEMENTS = 2 };

/* A colour with this share of its group becomes the entry, so that flat areas stay exact and undithered. */
static const double DOMINANT_SHARE = 0.25;

/* Of the pixels; under a third of what it takes for a frame to misfit its palette. */
static const double RARE_SHARE = 0.004;

struct point {
    struct spot spot;
    struct tally tally;
};

struct moments {
    double pixels, sum[SPOT_AXES], squares[SPOT_AXES];
    struct tally commonest;
};

struct group {
    struct point *points;
    int count;
    struct moments moments;
    double error; /* 0 when it cannot be split */
};

static inline void moments_add(struct moments *moments, const struct point *point)
{
    moments->pixels += point->tally.pixels;
    for (int axis = 0; axis < SPOT_AXES; axis++) {
        double weighted = (double)point->spot.at[axis] * point->tally.pixels;
        moments->sum[axis] += weighted;
        moments->squares[axis] += weighted * point->spot.at[axis];
    }
    if (point->tally.pixels > moments->commonest.pixels)
        moments->commonest = point->tally;
}

static double moments_spread(const struct moments *moments, int axis)
{
    return moments->squares[axis] - moments->sum[axis] * moments->sum[axis] / moments->pixels;
}

static uint32_t moments_color(const struct moments *moments)
{
    if (moments->commonest.pixels > DOMINANT_SHARE * moments->pixels)
        return moments->commonest.color;
    struct spot mean;
    for (int axis = 0; axis < SPOT_AXES; axis++)
        mean.at[axis] = (float)(moments->sum[axis] / moments->pixels);
    return spot_color(mean);
}

VECTORISED static struct group group_of(struct point *points, int count)
{
    struct group group = { .points = points, .count = count };
    for (int i = 0; i < count; i++)
        moments_add(&group.moments, &points[i]);
    for (int axis = 0; axis < SPOT_AXES && count > 1; axis++)
        group.error += moments_spread(&group.moments, axis);
    return group;
}

/* Moves the points below `limit` on `axis` to the front, and returns how many they are. */
static int partition(struct point *points, int count, int axis, double limit)
{
    int below = 0;
    for (int i = 0; i < count; i++) {
        struct point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += point.spot.at[axis] < limit;
    }
    return below;
}

/* Leaves one half in `group` and returns the other. */
static struct group group_split(struct group *group)
{
    const struct moments *moments = &group->moments;
    int widest = 0;
    for (int axis = 1; axis < SPOT_AXES; axis++)
        if (moments_spread(moments, axis) > moments_spread(moments, widest))
            widest = axis;
    int below = partition(group->points, group->count, widest, moments->sum[widest] / moments->pixels);
    below = CLAMP(below, 1, group->count - 1);
    struct group above = group_of(group->points + below, group->count - below);
    *group = group_of(group->points, below);
    return above;
}

static void set_entry(struct palette *palette, int entry, uint32_t color)
{
    pixel_store(palette->entries[entry], 0, color);
}

/* Opaque and translucent colours start apart, so that there is an opaque entry for every opaque pixel. */
static void split_into_entries(struct point *points, int count, int colors, struct palette *palette)
{
    struct group groups[PALETTE_MOST];
    int group_count = 0;
    int translucent = partition(points, count, 3, spot_of(with_alpha(0, PIXEL_OPAQUE)).at[3]);
    if (translucent < count)
        groups[group_count++] = group_of(points + translucent, count - translucent);
    if (translucent > 0 && group_count < colors - 1)
        groups[group_count++] = group_of(points, translucent);
    while (group_count > 0 && group_count < colors - 1) {
        struct group *worst = groups;
        for (int i = 1; i < group_count; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        if (worst->error <= 0)
            break;
        groups[group_count++] = group_split(worst);
    }
    for (int i = 0; i < group_count; i++)
        set_entry(palette, palette->count++, moments_color(&groups[i].moments));
    if (translucent == count && palette->count < colors)
        set_entry(palette, palette->count++, with_alpha(0, PIXEL_OPAQUE));
}

enum { DISTANCES = 256 };

/* From the pixels at each whole distance from their entry. */
static float high_error(const double *pixels_at, double all)
{
    int distance = DISTANCES - 1;
    for (double beyond = pixels_at[distance]; distance > 0 && beyond <= RARE_SHARE * all;)
        beyond += pixels_at[--distance];
    return (float)(distance * distance);
}

/* Moves each entry to the middle of the colours that it serves, and notes how well it served them. */
static void refine(const struct point *points, int count, struct palette *palette)
{
    struct palette_space space;
    palette_space_init(&space, palette);
    struct moments served[PALETTE_MOST] = { 0 };
    double error = 0;
    double inexact_pixels = 0, all_pixels = 0, pixels_at[DISTANCES] = { 0 };
    palette->worst_error = 0;
    for (const struct point *point = points; point < points + count; point++) {
        float distance;
        int entry = palette_space_nearest(&space, point->spot, among_for(point->tally.color), &distance);
        moments_add(&served[entry], point);
        error += distance * point->tally.pixels;
        inexact_pixels += distance > 0 ? point->tally.pixels : 0;
        all_pixels += point->tally.pixels;
        pixels_at[LESSER((int)sqrtf(distance), DISTANCES - 1)] += point->tally.pixels;
        palette->worst_error = GREATER(palette->worst_error, distance);
    }
    palette->high_error = high_error(pixels_at, all_pixels);
    palette->usual_error = inexact_pixels > 0 ? (float)(error / inexact_pixels) : 0;
    for (int entry = PALETTE_CLEAR + 1; entry < palette->count; entry++) {
        if (served[entry].pixels == 0)
            continue;
        uint32_t color = moments_color(&served[entry]);
        if (palette->entries[entry][3] == PIXEL_OPAQUE)
            color = with_alpha(color, PIXEL_OPAQUE);
        set_entry(palette, entry, color);
    }
}

/* By alpha, which keeps tRNS short, and then by brightness, which suits PNG's filters. */
static int compare_entries(const void *first, const void *second)
{
    const uint8_t *a = first;
    const uint8_t *b = second;
    int brighter = 2 * (a[0] - b[0]) + 5 * (a[1] - b[1]) + (a[2] - b[2]);
    if (a[3] != b[3])
        return a[3] - b[3];
    return brighter ? brighter : memcmp(a, b, 3);
}

void palette_cluster(struct arena *arena, const struct census *census, int colors, struct palette *palette)
{
    struct point *points = ARENA_ARRAY(arena, struct point, census->count);
    for (int i = 0; i < census->count; i++)
        points[i] = (struct point){ spot_of(census->tallies[i].color), census->tallies[i] };
    *palette = (struct palette){ .count = PALETTE_CLEAR + 1, .alpha_levels = census->alpha_levels };
    split_into_entries(points, census->count, colors, palette);
    for (int round = 0; round < REFINEMENTS; round++)
        refine(points, census->count, palette);
    qsort(palette->entries, (size_t)palette->count, sizeof palette->entries[0], compare_entries);
    while (palette->translucent_count < palette->count &&
           palette->entries[palette->translucent_count][3] < PIXEL_OPAQUE)
        palette->translucent_count++;
}
