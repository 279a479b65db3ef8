/* Which of a skin's quads have to be drawn, and in what order. */
#pragma once

#include "effects/hose/skin.h"

/* A range of `indices`. */
struct batch {
    size_t first, count;
};

struct batches {
    struct buffer *indices; /* uint32_t, three for each triangle */
    struct batch ranges[MOST_HOSES][PIECE_COUNT][FINISH_COUNT];
};

/*
 * The pixels of a canvas in which two skins may look different; no width if there are none. With
 * `recoloured`, even quads that are alike do.
 */
struct rect hose_changed_area(const struct skin *before, const struct skin *after, bool recoloured,
                              struct rect canvas);

/* Lists the quads that touch an area. Each of its pixels comes out as if all of them were drawn. */
void hose_batches_list(struct batches *batches, const struct skin *skin, int hose_count, struct rect area);
