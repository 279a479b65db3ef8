/*
 * The space in which colours are compared. A squared distance there is the squared difference that a viewer
 * sees, weighted by channel and averaged over a black and a white page.
 */
#pragma once

#include "encode/palette.h"
#include "image/pixel.h"

enum { COLOR_AXES = 3, SPOT_AXES = 4 }; /* the last is alpha */

struct spot {
    float at[SPOT_AXES];
};

static inline uint32_t with_alpha(uint32_t color, uint32_t alpha)
{
    return (color & 0xFFFFFF) | alpha << 24;
}

struct spot spot_of(uint32_t color);

/* The colour at `spot`, with alpha at least 1. */
uint32_t spot_color(struct spot spot);

/* Which entries a search may return. */
enum among { AMONG_ALL, AMONG_OPAQUE, AMONG_FEW /* opaque, and spaced well apart */, AMONG_COUNT };

static inline enum among among_for(uint32_t color)
{
    return pixel_alpha(color) == PIXEL_OPAQUE ? AMONG_OPAQUE : AMONG_ALL;
}

enum { PARTNERS_MOST = 24 };

/* The opaque entries around one entry. A mix with any farther off would be noisier than it is worth. */
struct partners {
    bool are_found;
    uint8_t entries[PARTNERS_MOST];
    float steps[COLOR_AXES][PARTNERS_MOST], lengths[PARTNERS_MOST]; /* the way to each, and its square */
};

/* A palette's entries, laid out for vector searches. */
struct palette_space {
    int count; /* rounded up to whole vectors */
    float at[SPOT_AXES][PALETTE_MOST];
    float penalty[AMONG_COUNT][PALETTE_MOST]; /* added to distances, to rule entries out */
    struct partners partners[PALETTE_MOST];   /* found when first needed */
};

void palette_space_init(struct palette_space *space, const struct palette *palette);

/* The nearest entry, and its squared distance. */
int palette_space_nearest(const struct palette_space *space, struct spot spot, enum among among,
                          float *distance);

/*
 * The opaque entry that best mixes with `nearest` to give `spot`, and its share of the mix, 0 to 1/2. The
 * noise of the mix counts against it with weight `noise_cost`, from 0 to below 1.
 */
int palette_space_partner(struct palette_space *space, struct spot spot, int nearest, float noise_cost,
                          float *share);
