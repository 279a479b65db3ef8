#include "encode/palette_census.h"

enum {
    GOLDEN_RATIO = (int)0x9E3779B1, /* of 2^32; multiplying by it scatters bits */
    MOST_EXTRA_EFFORT = 16,         /* times as many pixels, on a picture that is mostly flat */
};

static struct tally *find_tally(struct census *census, union rgba color)
{
    uint32_t slot = color.packed * GOLDEN_RATIO >> (32 - CENSUS_SLOT_BITS);
    for (; census->slots[slot]; slot = (slot + 1) % COUNT_OF(census->slots)) {
        struct tally *tally = &census->tallies[census->slots[slot] - 1];
        if (tally->color.packed == color.packed)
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

static void count(struct census *census, union rgba color, size_t pixels, struct counts *counts)
{
    /* Rounding leans upward, because dithering shows some of the faint pixels. */
    int steps = census->alpha_levels - 1;
    color.channels[3] = (uint8_t)((color.channels[3] * steps + 255 * 2 / 3) / 255 * 255 / steps);
    struct tally *tally = color.channels[3] ? find_tally(census, color) : NULL;
    if (!tally)
        return;
    tally->pixels += (float)pixels;
    const uint8_t *channels = color.channels;
    uint8_t *seen = &census->first_seen[(channels[0] >> 4) << 8 | (channels[1] >> 4) << 4 | channels[2] >> 4];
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
        union rgba color = rgba_read(pixels + at * 4);
        size_t start = at++;
        while (at < total && rgba_read(pixels + at * 4).packed == color.packed)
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
        changes += rgba_read(pixels + at * 4).packed != rgba_read(pixels + (at - stride) * 4).packed;
    return GREATER(stride * LESSER(changes, samples) / samples, 1);
}

double census_add(struct census *census, const struct image *image, int samples)
{
    census->pictures++;
    struct counts counts = { 0 };
    size_t total = image_size(image) / 4;
    size_t stride = choose_stride(image->pixels, total, (size_t)samples);
    uint32_t jitter = 0; /* keeps the samples from lining up with a pattern */
    for (size_t at = count_every_pixel(census, image->pixels, total, &counts); at + stride <= total;
         at += stride) {
        jitter += GOLDEN_RATIO;
        count(census, rgba_read(image->pixels + (at + ((uint64_t)jitter * stride >> 32)) * 4), stride,
              &counts);
    }
    return counts.all > 0 ? counts.unfamiliar / counts.all : 0;
}
