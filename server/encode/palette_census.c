#include "encode/palette_census.h"

#include "encode/hash.h"

enum { MOST_EXTRA_EFFORT = 16 }; /* times as many pixels, on a picture that is mostly flat */

/* What is opaque is the picture itself, and gets looked at; what is translucent is mostly passing dust. */
static const float TRANSLUCENT_WEIGHT = 0.4F;

static struct tally *find_tally(struct census *census, uint32_t color)
{
    uint32_t slot = hash_bits(color, CENSUS_SLOT_BITS);
    for (; census->slots[slot]; slot = (slot + 1) % COUNT_OF(census->slots)) {
        struct tally *tally = &census->tallies[census->slots[slot] - 1];
        if (tally->color == color)
            return tally;
    }
    if (census->count == CENSUS_MOST)
        return NULL;
    census->slots[slot] = (uint16_t)++census->count;
    census->tallies[census->count - 1].color = color;
    return &census->tallies[census->count - 1];
}

static inline uint32_t district_of(uint32_t color)
{
    return (pixel_red(color) >> 5) << 6 | (pixel_green(color) >> 5) << 3 | pixel_blue(color) >> 5;
}

struct counts {
    double all, unfamiliar;
};

static void count(struct census *census, uint32_t color, size_t pixels, struct counts *counts)
{
    /* Rounding leans upward, because dithering shows some of the faint pixels. */
    uint32_t steps = (uint32_t)census->alpha_levels - 1;
    uint32_t level = (pixel_alpha(color) * steps + PIXEL_OPAQUE * 2 / 3) / PIXEL_OPAQUE;
    struct tally *tally = level ? find_tally(census, with_alpha(color, level * PIXEL_OPAQUE / steps)) : NULL;
    if (!tally)
        return;
    tally->pixels += (float)pixels * (level < steps ? TRANSLUCENT_WEIGHT : 1);
    uint32_t region = (pixel_red(color) >> 4) << 8 | (pixel_green(color) >> 4) << 4 | pixel_blue(color) >> 4;
    census->has_district[district_of(color)] = true;
    uint8_t *seen = &census->first_seen[region];
    if (!*seen)
        *seen = (uint8_t)census->pictures;
    counts->all += (double)pixels;
    counts->unfamiliar += *seen == census->pictures ? (double)pixels : 0;
}

/* Returns the number of the pixel at which the colours stopped being few. */
static size_t count_every_pixel(struct census *census, const uint8_t *pixels, size_t total,
                                struct counts *counts)
{
    size_t at = 0;
    while (at < total && census->count < PALETTE_MOST) {
        uint32_t color = pixel_load(pixels, at);
        size_t start = at++;
        while (at < total && pixel_load(pixels, at) == color)
            at++;
        count(census, color, at - start, counts);
    }
    return at;
}

/* Shorter where much of the picture is flat or empty, so that a small subject is sampled well. */
static size_t choose_stride(const uint8_t *pixels, size_t total, size_t samples)
{
    size_t stride = total / samples | 1;
    size_t changes = samples / MOST_EXTRA_EFFORT;
    for (size_t at = stride; at < total; at += stride)
        changes += pixel_load(pixels, at) != pixel_load(pixels, at - stride);
    return GREATER(stride * LESSER(changes, samples) / samples, 1);
}

/* Of every second pixel. One that is mostly clear gets CENSUS_DISTRICTS. */
VECTORISED static void find_districts(const uint8_t *pixels, int count, uint16_t *restrict districts)
{
    for (int i = 0; i < count; i++) {
        uint32_t color = pixel_load(pixels, 2 * (size_t)i);
        districts[i] = pixel_alpha(color) > PIXEL_OPAQUE / 2 ? district_of(color) : CENSUS_DISTRICTS;
    }
}

/*
 * A small light or a pointer falls between the samples. This finds any that is 2 x 2 pixels and unlike them
 * all, and counts it as if one sample, worth `stride` pixels, had met it.
 */
static void count_strays(struct census *census, const struct image *image, size_t stride,
                         struct counts *counts)
{
    enum { RUN = 256 };
    uint16_t districts[RUN];
    census->has_district[CENSUS_DISTRICTS] = true;
    for (int y = 0; y < image->height; y += 2) {
        for (int x = 0; x < image->width; x += 2 * RUN) {
            int length = LESSER((image->width - x + 1) / 2, RUN);
            find_districts(image_at(image, x, y), length, districts);
#pragma GCC unroll 4
            for (int i = 0; i < length; i++)
                if (!census->has_district[districts[i]])
                    count(census, pixel_load(image_at(image, x + 2 * i, y), 0), stride, counts);
        }
    }
}

double census_add(struct census *census, const struct image *image, int samples)
{
    census->pictures++;
    int known = census->count;
    struct counts counts = { 0 };
    size_t total = image_size(image) / 4;
    size_t stride = choose_stride(image->pixels, total, (size_t)samples);
    uint32_t jitter = 0; /* keeps the samples from lining up with a pattern */
    for (size_t at = count_every_pixel(census, image->pixels, total, &counts); at + stride <= total;
         at += stride) {
        jitter += GOLDEN_RATIO;
        count(census, pixel_load(image->pixels, at + ((uint64_t)jitter * stride >> 32)), stride, &counts);
    }
    count_strays(census, image, stride, &counts);
    if (census->count > known && census->count < PALETTE_MOST)
        return 1;
    return counts.all > 0 ? counts.unfamiliar / counts.all : 0;
}
