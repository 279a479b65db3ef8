/*
 * Counts the colours of some pictures: every pixel while the colours are few, and after that a sample, along
 * with whatever stands out from it.
 */
#pragma once

#include "encode/palette_space.h"

enum {
    CENSUS_MOST = 65535,
    CENSUS_SLOT_BITS = 17,
    CENSUS_REGIONS = 16 * 16 * 16,
    CENSUS_DISTRICTS = 8 * 8 * 8
};

struct tally {
    uint32_t color;
    float pixels;
};

/* Zero-initialise and set `alpha_levels`. */
struct census {
    int alpha_levels; /* alpha is rounded to these, and what becomes clear is left out */
    int count;
    struct tally tallies[CENSUS_MOST];
    uint16_t slots[1 << CENSUS_SLOT_BITS]; /* a hash table of places in `tallies`, counted from 1 */
    int pictures;
    uint8_t first_seen[CENSUS_REGIONS]; /* for each region of the colour cube, in which picture, from 1 */
    bool has_district[CENSUS_DISTRICTS + 1]; /* the same cube more coarsely, and a place for no colour */
};

/*
 * Looks at enough pixels to meet about `samples` colours. Returns the share of them that are unlike anything
 * in the earlier pictures, or 1 for any new colour while all could still be kept exactly. At most 255
 * pictures.
 */
double census_add(struct census *census, const struct image *image, int samples);
