/* Frames as palette indices. A frame's plane is the same whichever planes were made before it. */
#pragma once

#include "encode/dither.h"

enum { GIF_ALPHA_LEVELS = 2 };

struct gif_plane {
    int index; /* of the frame; -1 for none */
    uint8_t *indices;
    /* The clip's palette, unless the frame shows colours that the sampled frames did not. */
    struct palette palette;
    bool has_own_palette;
    struct misfit most_misfit; /* to the clip's palette */
};

struct gif_planes {
    struct dither *dither;
    struct gif_plane recent[FRAMES_KEPT];
    uint8_t *spare; /* room for one more plane's indices */
};

/* The encoding's plan is its `struct palette`. */
void gif_planes_init(struct gif_planes *planes, const struct encoding *encoding);

/*
 * The frame after the last is the first. Neighbouring planes, up to FRAMES_KEPT, are valid together, and each
 * is made from the last at little cost. NULL on failure.
 */
const struct gif_plane *gif_planes_get(struct gif_planes *planes, struct encoding *encoding, int index,
                                       struct error *error);
