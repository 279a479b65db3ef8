/* One palette for a whole clip, for GIF and for indexed PNG and APNG. encode/dither.h maps pixels to it. */
#pragma once

#include "encode/encoder.h"

enum {
    PALETTE_MOST = 256,
    PALETTE_CLEAR = 0, /* this entry is always (0, 0, 0, 0), even for an opaque clip; no other has alpha 0 */
};

/* Plain data: append it to the plan, and read it from there. */
struct palette {
    int count;             /* 2 to PALETTE_MOST */
    int translucent_count; /* entries from this one on are opaque; the length of a tRNS chunk */
    int alpha_levels;      /* pixels are dithered to this many before they meet the entries */
    /* Squared distances from the sampled colours to their entries. */
    float usual_error; /* the mean of the inexact */
    float high_error;  /* the most, leaving out a few pixels in a thousand */
    float worst_error;
    uint8_t entries[PALETTE_MOST][4]; /* R, G, B and straight alpha */
};

/* For a fidelity's `colors`. */
int palette_most_entries(int colors);

/*
 * Draws a few of the clip's frames and chooses at most palette_most_entries. It leaves `spare` of them out,
 * unless all would hold the colours exactly. `alpha_levels` is 2 for one-bit alpha, or 0 for any.
 */
bool palette_choose(struct encoding *encoding, int alpha_levels, int spare, struct palette *palette,
                    struct error *error);

/* The same for one picture with straight alpha. */
void palette_of_image(const struct image *image, int colors, int alpha_levels, struct palette *palette);
