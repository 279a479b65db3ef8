/*
 * Ordered dithering, first of alpha and then between the two entries whose mix is closest to the colour.
 * Searching the palette is slow, so colours are rounded as far as the palette's own error hides, and cached.
 */
#include "encode/dither.h"

#include "encode/palette_space.h"

#include <math.h>
#include <stdlib.h>

enum {
    STRIP = 64,     /* pixels mapped at a time, and the side of the tile of thresholds */
    SLOT_BITS = 17, /* of the cache */
    PROBES = 4096,  /* pixels that dither_is_at_a_loss looks at */
    MOST_STRANGE_PROBES = 4,
    SHARP_CONTRAST = 160, /* across a pixel, in alpha: an outline, which dithering would fray */
    ONE_BIT_SWING = 176,  /* of 256: one-bit alpha near 0 or 1 is not dithered, or it would be speckled */
    FAINT_ALPHA = 128,    /* below this, colours are rounded twice as coarsely */
};

/* How to show one colour. */
struct recipe {
    uint32_t color;
    uint8_t nearest, partner;
    uint8_t share; /* of the partner, in 256ths */
    bool strange;
};

struct dither {
    struct palette_space space;
    float noise_cost;
    float strange_error; /* a squared distance */
    int rounded_bits;    /* of each channel of an opaque colour */
    int alpha_steps, alpha_swing;
    /* Each row is written twice over, so that a strip may start anywhere in it. */
    uint8_t color_thresholds[STRIP][2 * STRIP], alpha_thresholds[STRIP][2 * STRIP];
    struct recipe cache[1 << SLOT_BITS];
};

/* Bayer's 8 x 8 matrix. Its short period suits LZW and deflate. */
static uint8_t bayer_threshold(int x, int y)
{
    int order = 0;
    for (int bit = 0; bit < 3; bit++)
        order = order << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (uint8_t)(order * 4 + 2);
}

struct dither *dither_new(struct arena *arena, const struct palette *palette, int quality)
{
    struct dither *dither = ARENA_NEW(arena, struct dither);
    palette_space_init(&dither->space, palette);
    dither->noise_cost = 1 - 0.9F * (float)(quality * quality) / (100 * 100);
    dither->strange_error = powf(1.25F * sqrtf(palette->worst_error) + 12, 2);
    dither->rounded_bits = palette->usual_error > 8 ? 2 : palette->usual_error > 2 ? 1 : 0;
    dither->alpha_steps = palette->alpha_levels - 1;
    dither->alpha_swing = palette->alpha_levels == 2 ? ONE_BIT_SWING : 256;
    for (int y = 0; y < STRIP; y++) {
        for (int x = 0; x < 2 * STRIP; x++) {
            dither->color_thresholds[y][x] = bayer_threshold(x, y);
            dither->alpha_thresholds[y][x] = bayer_threshold(x, y);
        }
    }
    return dither;
}

static void write_recipe(const struct dither *dither, uint32_t packed, struct recipe *recipe)
{
    union rgba color = { .packed = packed };
    struct spot spot = spot_of(color);
    bool opaque = rgba_is_opaque(color);
    float distance;
    float share = 0;
    int nearest = palette_space_nearest(&dither->space, spot, opaque, &distance);
    int partner = palette_space_partner(&dither->space, spot, opaque, nearest, dither->noise_cost, &share);
    *recipe = (struct recipe){ packed, (uint8_t)nearest, (uint8_t)partner, (uint8_t)LESSER(share * 256, 128),
                               distance > dither->strange_error };
}

/* Similar colours get slots near each other, which keeps the part of the cache in use small. */
static inline uint32_t slot_of(uint32_t color, int rounded_bits)
{
    uint32_t near = (color >> rounded_bits & 3) | (color >> (rounded_bits + 6) & 12) |
                    (color >> (rounded_bits + 12) & 16);
    uint32_t rest = color & ~(0x010303U << rounded_bits);
    return (rest * 0x9E3779B1 >> (32 - SLOT_BITS)) ^ near;
}

static inline const struct recipe *recipe_for(struct dither *dither, uint32_t color, uint32_t slot)
{
    struct recipe *recipe = &dither->cache[slot];
    if (__builtin_expect(recipe->color != color, 0))
        write_recipe(dither, color, recipe);
    return recipe;
}

/* The middle of the cube, 2^bits a side, that holds the colour. Alpha becomes 0. */
static inline uint32_t round_color(uint32_t color, int bits)
{
    uint32_t dropped = ((1U << bits) - 1) * 0x010101;
    uint32_t middle = (1U << bits >> 1) * 0x010101;
    return (color & ~dropped & 0xFFFFFF) | middle;
}

/* Up to STRIP pixels of a row, with those around them. At the canvas's edge a pixel is its own neighbour. */
struct strip {
    int x, y, length;
    uint32_t row[STRIP + 2], above[STRIP], below[STRIP];
    uint32_t colors[STRIP], slots[STRIP];
};

/* Returns whether every pixel is opaque (255), every pixel is clear (0), or neither. */
static inline int strip_read(struct strip *strip, const struct image *image)
{
    memcpy(&strip->row[1], image_at(image, strip->x, strip->y), (size_t)strip->length * 4);
    memcpy(&strip->row[0], image_at(image, GREATER(strip->x - 1, 0), strip->y), 4);
    int after = LESSER(strip->x + strip->length, image->width - 1);
    memcpy(&strip->row[strip->length + 1], image_at(image, after, strip->y), 4);
    uint32_t all = UINT32_MAX;
    uint32_t any = 0;
    for (int i = 1; i <= strip->length; i++) {
        all &= strip->row[i];
        any |= strip->row[i];
    }
    return all >> 24 == any >> 24 ? (int)(all >> 24) : 1;
}

/* Inside a flat run a colour stays exact: there the rounding could be seen, and saves nothing. */
static inline void round_colors(const struct dither *dither, struct strip *strip)
{
    for (int i = 0; i < strip->length; i++) {
        uint32_t color = strip->row[i + 1];
        bool flat = (strip->row[i] == color) & (strip->row[i + 2] == color);
        strip->colors[i] = flat ? color | 0xFF000000 : round_color(color, dither->rounded_bits) | 0xFF000000;
    }
}

static inline void dither_alpha(const struct dither *dither, const struct image *image, struct strip *strip)
{
    size_t size = (size_t)strip->length * 4;
    memcpy(strip->above, image_at(image, strip->x, GREATER(strip->y - 1, 0)), size);
    memcpy(strip->below, image_at(image, strip->x, LESSER(strip->y + 1, image->height - 1)), size);
    const uint8_t *thresholds = &dither->alpha_thresholds[strip->y % STRIP][strip->x % STRIP];
    int steps = dither->alpha_steps;
    int swing = dither->alpha_swing;
    int step_size = (255 << 16) / steps + 1;
    for (int i = 0; i < strip->length; i++) {
        uint32_t color = strip->row[i + 1];
        int across = abs((int)(strip->row[i] >> 24) - (int)(strip->row[i + 2] >> 24));
        int down = abs((int)(strip->above[i] >> 24) - (int)(strip->below[i] >> 24));
        int softness = GREATER(SHARP_CONTRAST - GREATER(across, down), 0);
        int offset = 128 + (thresholds[i] - 128) * swing * softness / (256 * SHARP_CONTRAST);
        int level = ((int)(color >> 24) * 257 * steps + offset * 256) >> 16;
        uint32_t alpha = (uint32_t)(level * step_size) >> 16;
        uint32_t coarse = alpha < FAINT_ALPHA ? round_color(color, 4) : round_color(color, 3);
        strip->colors[i] = alpha == 255 ? strip->colors[i] : alpha ? coarse | alpha << 24 : 0;
    }
}

VECTORISED static void map_strip(struct dither *dither, const struct image *image, struct strip *strip,
                                 uint8_t *restrict indices)
{
    int alpha = strip_read(strip, image);
    if (alpha == 0) {
        memset(indices, PALETTE_CLEAR, (size_t)strip->length);
        return;
    }
    round_colors(dither, strip);
    if (alpha != 255)
        dither_alpha(dither, image, strip);
    for (int i = 0; i < strip->length; i++)
        strip->slots[i] = slot_of(strip->colors[i], dither->rounded_bits);
    const uint8_t *thresholds = &dither->color_thresholds[strip->y % STRIP][strip->x % STRIP];
    struct recipe recipes[STRIP];
    for (int i = 0; i < strip->length; i++)
        recipes[i] = *recipe_for(dither, strip->colors[i], strip->slots[i]);
    for (int i = 0; i < strip->length; i++) {
        struct recipe recipe = recipes[i];
        indices[i] = recipe.share > thresholds[i] ? recipe.partner : recipe.nearest;
    }
}

void dither_map(struct dither *dither, const struct image *image, struct rect area, uint8_t *indices)
{
    struct strip strip;
    for (strip.y = area.y; strip.y < area.y + area.height; strip.y++) {
        for (strip.x = area.x; strip.x < area.x + area.width; strip.x += STRIP) {
            strip.length = LESSER(area.x + area.width - strip.x, STRIP);
            map_strip(dither, image, &strip, indices);
            indices += strip.length;
        }
    }
}

bool dither_is_at_a_loss(struct dither *dither, const struct image *image)
{
    int strange = 0;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        int x = (int)((uint64_t)(probe * 0x9E3779B1) * (uint64_t)image->width >> 32);
        int y = (int)(probe * (uint32_t)image->height / PROBES);
        uint32_t color = rgba_read(image_at(image, x, y)).packed;
        if (color >> 24 < FAINT_ALPHA)
            continue;
        color = round_color(color, dither->rounded_bits) | 0xFF000000;
        strange += recipe_for(dither, color, slot_of(color, dither->rounded_bits))->strange;
    }
    return strange > MOST_STRANGE_PROBES;
}
