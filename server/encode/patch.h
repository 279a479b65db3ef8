/* The part of a frame that gets encoded, copied out so that an encoder may alter it. */
#pragma once

#include "encode/encoder.h"

struct patch {
    struct rect rect;   /* its place in the frame; empty when the frame repeats the one before */
    struct image image; /* of that size, with the clip's levels of colour and alpha */
    bool blends;        /* to be drawn over the frame before, rather than to replace it */
    /* Whole frames, borrowed from the encoding; `before` is NULL when the patch stands alone. */
    const struct image *frame, *before;
    /* The clip's. */
    bool opaque;
    int alpha_levels, color_step;
};

/* Starts the piece of a frame that was encoded from a patch. */
struct placement {
    struct rect rect;
    int blends;
};

/* Makes room for any patch of the clip. */
bool patch_init(struct patch *patch, const struct encoding *encoding, struct error *error);

void patch_select(struct patch *patch, const struct image *frame, struct rect rect);

/* Sets `rect` to the whole of frame `index`. */
bool patch_find_whole(struct patch *patch, struct encoding *encoding, int index, struct error *error);

/* Sets `rect` to what frame `index` changes. */
bool patch_find_change(struct patch *patch, struct encoding *encoding, int index, struct error *error);

/* Adds a margin to `rect`, then moves each edge outwards to a multiple of `step`, within the frame. */
void patch_widen(struct patch *patch, int margin, int step);

/* Fills `image` from `rect`. */
void patch_cut(struct patch *patch);

/* What patch_cut would make, for an encoder that alters nothing: the frame's own rows, if those are the same.
 */
struct image patch_read(struct patch *patch);

/*
 * Makes unchanged pixels transparent and sets `blends`, if every changed pixel is opaque:
 * blending cannot lower alpha, and decoders round partial alpha differently.
 */
void patch_drop_unchanged(struct patch *patch);

/* Of the parts of a found change that are not flat, the share that patch_drop_unchanged would save. */
float patch_unchanged_detail(const struct patch *patch);
