/*
 * The space in which colours are compared. A squared distance there is the squared difference that a viewer
 * sees, weighted by channel and averaged over a black and a white page.
 */
#pragma once

#include "encode/palette.h"

#include <string.h>

enum { SPOT_AXES = 4 };

struct spot {
    float at[SPOT_AXES];
};

/* A pixel as one number. */
union rgba {
    uint8_t channels[4];
    uint32_t packed;
};

static inline union rgba rgba_read(const uint8_t *pixel)
{
    union rgba color;
    memcpy(&color, pixel, sizeof color);
    return color;
}

static inline bool rgba_is_opaque(union rgba color)
{
    return color.channels[3] == 255;
}

struct spot spot_of(union rgba color);

/* The colour at `spot`, with alpha at least 1. */
union rgba spot_color(struct spot spot);

/* A palette's entries, laid out for vector searches. */
struct palette_space {
    int count; /* rounded up to whole vectors */
    float at[SPOT_AXES][PALETTE_MOST];
    /* Added to distances, to keep opaque colours ([1]) off translucent entries and all off unused ones. */
    float penalty[2][PALETTE_MOST];
};

void palette_space_init(struct palette_space *space, const struct palette *palette);

/* The nearest entry, and its squared distance. */
int palette_space_nearest(const struct palette_space *space, struct spot spot, bool opaque, float *distance);

/*
 * The entry that best mixes with `nearest` to give `spot`, and its share of the mix, 0 to 1/2. The noise of
 * the mix counts against it with weight `noise_cost`, from 0 to below 1.
 */
int palette_space_partner(const struct palette_space *space, struct spot spot, bool opaque, int nearest,
                          float noise_cost, float *share);
