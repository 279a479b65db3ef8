/* When each pixel and each piece leaves. */
#pragma once

#include "effects/disintegrate/cut.h"

enum {
    SCHEDULE_TIME_STEPS = 1 << 16,
    SCHEDULE_TIME_MASK = SCHEDULE_TIME_STEPS - 1,
    SCHEDULE_STRAND_SHIFT = 24
};

/* Over the visible pixels of one tile. With none, `first` is greater than `last`. */
struct schedule_tile {
    float first, last; /* times */
};

struct schedule {
    /*
     * A word for each pixel of the site's visible part: 16 bits of time, then 8 of how far the edge colours
     * reach and 8 of strand, each a share of 1. The pixel starts to leave at its time and takes `window`.
     */
    const uint32_t *words;
    struct gl_texture texture; /* of those words */
    float window;
    int stride; /* pixels from one particle of powder to the next */
    struct schedule_tile *tiles;
    int tile_side, columns, rows;
    /* A piece takes over from its pixels at this share of its release time, so that shards crack early. */
    float crack_share;
    struct buffer *pieces, *flakes; /* of struct piece, with their release times; no pieces for powder */
};

/* The words and the buffers of pieces end with `scratch`, and the rest with the stage. */
bool schedule_bake(struct arena *scratch, const struct site *site, bool as_powder, struct schedule *schedule,
                   struct error *error);
