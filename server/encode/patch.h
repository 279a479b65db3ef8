/* The part of a frame that gets encoded, copied out so that an encoder may alter it. */
#pragma once

#include "encode/encoder.h"

struct patch {
    struct rect rect;   /* its place in the frame; empty when the frame repeats the one before */
    struct image image; /* of that size, with the clip's alpha levels */
    bool blends;        /* to be drawn over the frame before, rather than to replace it */
    /* Whole frames, borrowed from the encoding; `before` is NULL when the patch stands alone. */
    const struct image *frame, *before;
    int alpha_levels;
};

/* Makes room for any patch of the clip. */
bool patch_init(struct patch *patch, const struct encoding *encoding, struct error *error);

/* Sets `rect` to the whole of frame `index`. */
bool patch_find_whole(struct patch *patch, struct encoding *encoding, int index, struct error *error);

/* Sets `rect` to what frame `index` changes. */
bool patch_find_change(struct patch *patch, struct encoding *encoding, int index, struct error *error);

/* Fills `image` from `rect`, which the caller may have widened. */
void patch_cut(struct patch *patch);

/*
 * Makes unchanged pixels transparent and sets `blends`, if that pays and every changed pixel is opaque:
 * blending cannot lower alpha, and decoders round partial alpha differently.
 */
void patch_drop_unchanged(struct patch *patch);
