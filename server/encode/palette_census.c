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
    if (census->count > known && census->count < PALETTE_MOST)
        return 1;
    return counts.all > 0 ? counts.unfamiliar / counts.all : 0;
}
