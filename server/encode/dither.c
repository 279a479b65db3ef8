/*
 * Ordered dithering, first of alpha and then between the two entries whose mix is closest to the colour.
 * Searching the palette is slow, so colours are rounded as far as the palette's own error hides, and cached.
 *
 * One-bit alpha treats three kinds of pixel differently. An outline is cut at one half, since dithering would
 * fray it. A smooth veil, such as a shadow, gets a regular screen that leaves out its faint rim. Dust gets an
 * irregular one. The specks of both share a few entries: nobody can see a speck's exact colour, and it costs
 * bytes.
 */
#include "encode/dither.h"

#include "encode/hash.h"
#include "encode/palette_space.h"
#include "encode/screen.h"
#include "encode/strip.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCREEN_BITS = 3,
    SLOT_BITS = 17, /* of the cache */
};

/* For `struct misfit`. The sum of a strip's marks holds both counts. */
enum { STRANGE_MARK = 1, GLARING_MARK = 2 * STRIP };

/* In steps of alpha. */
enum {
    OUTLINE_CONTRAST = 208, /* across a pixel; dithering fades out over the OUTLINE_FADE before it */
    OUTLINE_FADE = 128,
    /* The most at which a pixel stands among gaps, which hide its exact colour. */
    DUST_SPECK_ALPHA = 224,
    VEIL_SPECK_ALPHA = 172,
    FAINT_ALPHA = 128,
    FAINTEST_VEIL = 62,
    FAINTEST_SHADOW = 70, /* black dots are the harshest */
    SPECK_MARK = 254,     /* stands for a speck in the cache; no alpha level has this value */
};

/* How much of the range of alpha is dithered, in 256ths. */
enum { VEIL_SWING = 136, DUST_SWING = 160 };

/* A squared distance that is not worth the bytes of dithering it away. */
static const float INVISIBLE_ERROR = 1.2F;

/* Distances. A speck has fewer entries to choose from, and so is farther from them. */
static const float STRANGE_MARGIN = 7, GLARING_MARGIN = 16, SPECK_LEEWAY = 18;

/* How to show one colour. */
struct recipe {
    uint32_t color;
    uint32_t mix; /* a byte each, from the lowest: the nearest entry, its partner, the partner's share in
                   * 256ths, and its marks */
};

/* Thresholds from 0 to 255, in a tile STRIP a side. Each row is written twice over, so that a strip may start
 * anywhere in it. */
struct screen {
    uint8_t at[STRIP][2 * STRIP];
};

struct dither {
    struct palette_space space;
    float noise_cost;
    float strange_distance, glaring_distance;
    int rounded_bits; /* of each channel of an opaque colour */
    int alpha_steps;
    struct screen for_color, for_veils, for_dust;
    uint32_t mixes[STRIP]; /* of the strip in hand */
    struct recipe cache[1 << SLOT_BITS];
};

/* Roberts's R2 lattice, in 256ths: even, but with no rows or columns to catch the eye. */
static int irregular_threshold(int x, int y)
{
    return (x % STRIP * 193 + y * 146) % 256;
}

/* Opaque dots sparser than one in four look like dirt rather than shade, so the first quarter come together.
 */
static uint8_t veil_threshold(int x, int y, int alpha_levels)
{
    int threshold = screen_threshold(x, y, SCREEN_BITS);
    if (alpha_levels > 2)
        return screen_narrowed(threshold, DUST_SWING);
    return threshold < 256 / 4 ? FAINTEST_VEIL : screen_narrowed(threshold, VEIL_SWING);
}

/* Clearly beyond a squared error that the samples met. An exact palette tolerates next to nothing. */
static float distance_beyond(const struct palette *palette, float error, float margin)
{
    return palette->worst_error > 0 ? sqrtf(error) + margin : sqrtf(INVISIBLE_ERROR);
}

struct dither *dither_new(struct arena *arena, const struct palette *palette, int quality)
{
    struct dither *dither = ARENA_NEW(arena, struct dither);
    palette_space_init(&dither->space, palette);
    dither->noise_cost = 1 - 0.85F * (float)(quality * quality) / (100 * 100);
    dither->strange_distance = distance_beyond(palette, palette->high_error, STRANGE_MARGIN);
    dither->glaring_distance = distance_beyond(palette, palette->worst_error, GLARING_MARGIN);
    dither->rounded_bits = palette->usual_error > 5 ? 2 : palette->usual_error > 1.5F ? 1 : 0;
    dither->alpha_steps = palette->alpha_levels - 1;
    for (int y = 0; y < STRIP; y++) {
        for (int x = 0; x < 2 * STRIP; x++) {
            dither->for_color.at[y][x] = (uint8_t)screen_threshold(x, y, SCREEN_BITS);
            dither->for_veils.at[y][x] = veil_threshold(x, y, palette->alpha_levels);
            dither->for_dust.at[y][x] = screen_narrowed(irregular_threshold(x, y), DUST_SWING);
        }
    }
    return dither;
}

static uint8_t marks_for(const struct dither *dither, float distance, bool is_speck)
{
    if (distance <= dither->strange_distance + (is_speck ? SPECK_LEEWAY : 0))
        return 0;
    return STRANGE_MARK + (!is_speck && distance > dither->glaring_distance ? GLARING_MARK : 0);
}

static void write_recipe(struct dither *dither, uint32_t color, struct recipe *recipe)
{
    bool is_speck = pixel_alpha(color) == SPECK_MARK;
    enum among among = is_speck ? AMONG_FEW : among_for(color);
    struct spot spot = spot_of(is_speck ? with_alpha(color, PIXEL_OPAQUE) : color);
    float distance;
    int nearest = palette_space_nearest(&dither->space, spot, among, &distance);
    int partner = nearest;
    float share = 0;
    if (among == AMONG_OPAQUE && distance > INVISIBLE_ERROR)
        partner = palette_space_partner(&dither->space, spot, nearest, dither->noise_cost, &share);
    uint8_t mix[] = { nearest, partner, LESSER(share * 256, 128),
                      marks_for(dither, sqrtf(distance), is_speck) };
    *recipe = (struct recipe){ color, pixel_load(mix, 0) };
}

/* Similar colours get slots near each other, which keeps the part of the cache in use small. */
static inline uint32_t slot_of(uint32_t color, int rounded_bits)
{
    uint32_t fine = color >> rounded_bits;
    uint32_t near = (fine & 3) | (fine >> 6 & 12) | (fine >> 12 & 16);
    uint32_t rest = color & ~(0x010303U << rounded_bits);
    return hash_bits(rest, SLOT_BITS) ^ near;
}

static inline const struct recipe *recipe_for(struct dither *dither, uint32_t color, uint32_t slot)
{
    struct recipe *recipe = &dither->cache[slot];
    if (__builtin_expect(recipe->color != color, 0))
        write_recipe(dither, color, recipe);
    return recipe;
}

/* The middle of the cube, 2^bits a side, that holds the colour, with another alpha. */
static inline uint32_t round_color(uint32_t color, int bits, uint32_t alpha)
{
    uint32_t dropped = ((1U << bits) - 1) * 0x010101;
    uint32_t middle = (1U << bits >> 1) * 0x010101;
    return with_alpha((color & ~dropped) | middle, alpha);
}

static inline int alpha_of(uint32_t color)
{
    return (int)pixel_alpha(color);
}

static inline const uint8_t *screen_row(const struct screen *screen, const struct strip *strip)
{
    return &screen->at[strip->y % STRIP][strip->x % STRIP];
}

/* Inside a flat run a colour stays exact: there the rounding could be seen, and saves nothing. */
static inline void round_colors(const struct dither *dither, const struct strip *strip,
                                uint32_t *restrict colors)
{
    int bits = dither->rounded_bits;
    for (int i = 0; i < STRIP; i++) {
        uint32_t color = strip->row[i + 1];
        bool flat = (strip->row[i] == color) & (strip->row[i + 2] == color);
        colors[i] = flat ? round_color(color, 0, PIXEL_OPAQUE) : round_color(color, bits, PIXEL_OPAQUE);
    }
}

static inline void dither_one_bit_alpha(const struct dither *dither, const struct strip *strip,
                                        uint32_t *restrict colors)
{
    const uint8_t *for_veils = screen_row(&dither->for_veils, strip);
    const uint8_t *for_dust = screen_row(&dither->for_dust, strip);
    for (int i = 0; i < STRIP; i++) {
        int left = alpha_of(strip->row[i]), alpha = alpha_of(strip->row[i + 1]),
            right = alpha_of(strip->row[i + 2]);
        int above = alpha_of(strip->above[i]), below = alpha_of(strip->below[i]);
        int contrast = GREATER(abs(left - right), abs(above - below));
        int softness = CLAMP(OUTLINE_CONTRAST - contrast, 0, OUTLINE_FADE);
        bool is_dust = screen_is_dust(alpha, left, right, above, below);
        bool is_shadow = (strip->row[i + 1] & 0xC0C0C0) == 0;
        int if_veil = GREATER(for_veils[i], is_shadow * FAINTEST_SHADOW), if_dust = for_dust[i];
        int threshold = is_dust ? if_dust : if_veil;
        bool shows = (alpha - 128) * OUTLINE_FADE >= (threshold - 128) * softness;
        bool is_speck = (softness > 0) & (alpha <= (is_dust ? DUST_SPECK_ALPHA : VEIL_SPECK_ALPHA));
        uint32_t color = colors[i];
        color = is_speck ? round_color(color, 3, SPECK_MARK) : color;
        colors[i] = shows ? color : 0;
    }
}

/* The fainter a colour, the less its rounding shows. */
static inline void dither_alpha_levels(const struct dither *dither, const struct strip *strip,
                                       uint32_t *restrict colors)
{
    const uint8_t *thresholds = screen_row(&dither->for_veils, strip);
    uint32_t steps = (uint32_t)dither->alpha_steps;
    uint32_t step_size = (PIXEL_OPAQUE << 16) / steps + 1;
    for (int i = 0; i < STRIP; i++) {
        uint32_t color = strip->row[i + 1];
        uint32_t level = (pixel_alpha(color) * 257 * steps + thresholds[i] * 256U) >> 16;
        uint32_t alpha = level * step_size >> 16;
        uint32_t opaque = colors[i];
        color = alpha < FAINT_ALPHA ? round_color(color, 4, alpha) : round_color(color, 3, alpha);
        color = alpha == PIXEL_OPAQUE ? opaque : color;
        colors[i] = alpha ? color : 0;
    }
}

static inline uint8_t entry_from(uint32_t mix, uint8_t threshold)
{
    return (uint8_t)((uint8_t)(mix >> 16) > threshold ? mix >> 8 : mix);
}

/* This and map_strip return the sum of the marks. */
VECTORISED static uint32_t look_up(struct dither *dither, const struct strip *strip,
                                   const uint32_t *restrict colors, uint8_t *indices)
{
    uint32_t *mixes = dither->mixes;
    uint32_t slots[STRIP], all = UINT32_MAX, any = 0;
    for (int i = 0; i < STRIP; i++) {
        slots[i] = slot_of(colors[i], dither->rounded_bits);
        all &= colors[i], any |= colors[i];
    }
    if (all == any) {
        uint32_t mix = recipe_for(dither, all, slots[0])->mix;
        for (int i = 0; i < STRIP; i++)
            mixes[i] = mix;
    } else {
#pragma GCC unroll 4
        for (int i = 0, length = strip->length; i < length; i++)
            mixes[i] = recipe_for(dither, colors[i], slots[i])->mix;
    }
    const uint8_t *thresholds = screen_row(&dither->for_color, strip);
    uint8_t chosen[STRIP];
    uint32_t marks = 0;
    for (int i = 0; i < STRIP; i++) {
        chosen[i] = entry_from(mixes[i], thresholds[i]);
        marks += (i < strip->length) * (mixes[i] >> 24);
    }
    strip_copy(strip, indices, chosen, sizeof *indices);
    return marks;
}

VECTORISED static uint32_t map_strip(struct dither *dither, const struct image *image, struct strip *strip,
                                     uint8_t *indices)
{
    strip_read_row(strip, image);
    uint32_t all = UINT32_MAX, any = 0;
    for (int i = 1; i <= strip->length; i++) {
        all &= strip->row[i];
        any |= strip->row[i];
    }
    if (alpha_of(any) == 0) {
        memset(indices, PALETTE_CLEAR, (size_t)strip->length);
        return 0;
    }
    uint32_t colors[STRIP]; /* as they are looked up */
    round_colors(dither, strip, colors);
    if (alpha_of(all) < PIXEL_OPAQUE && dither->alpha_steps > 1) {
        dither_alpha_levels(dither, strip, colors);
    } else if (alpha_of(all) < PIXEL_OPAQUE) {
        strip_read_above_and_below(strip, image);
        dither_one_bit_alpha(dither, strip, colors);
    }
    return look_up(dither, strip, colors, indices);
}

struct misfit dither_map(struct dither *dither, const struct image *image, struct rect area, uint8_t *indices)
{
    struct misfit misfit = { 0 };
    for (struct strip strip = { 0 }; strip_next(&strip, area); indices += strip.length) {
        uint32_t marks = map_strip(dither, image, &strip, indices);
        misfit = misfit_sum(misfit, (struct misfit){ marks % GLARING_MARK, marks / GLARING_MARK });
    }
    return misfit;
}

void dither_list_glaring(struct dither *dither, const struct image *image, struct buffer *places)
{
    uint8_t indices[STRIP];
    for (struct strip strip = { 0 };
         strip_next(&strip, (struct rect){ 0, 0, image->width, image->height });) {
        if (map_strip(dither, image, &strip, indices) < GLARING_MARK)
            continue;
        for (int i = 0; i < strip.length; i++)
            if (dither->mixes[i] >> 24 >= GLARING_MARK)
                buffer_append(places, &(uint32_t){ strip.y * image->width + strip.x + i }, sizeof(uint32_t));
    }
}
