/*
 * The triangles of one frame: the faces that look at the viewer, and a fin along each silhouette and crease.
 * A fin fades out over one pixel, which anti-aliases the edge at a fraction of multisampling's cost. Where
 * tubes run into one another there is no edge to put a fin on, so the later one's faces are listed as welds.
 */
#pragma once

#include "effects/hose/hoop.h"

/* Which parts are drawn together. */
enum finish { FINISH_BODY, FINISH_SLEEVE, FINISH_STEEL, FINISH_COUNT };

/* In the order of drawing. Welds repeat some of the faces, and fins run from far to near. */
enum piece { PIECE_FACE, PIECE_WELD, PIECE_FIN, PIECE_COUNT };

/* A range of `indices`. */
struct batch {
    size_t first, count;
};

struct skin {
    struct buffer *vertices; /* struct skin_vertex */
    struct buffer *indices;  /* uint32_t */
    struct batch batches[PIECE_COUNT][MOST_HOSES][FINISH_COUNT];
    struct skin_scratch *scratch;
};

void hose_skin_open(struct skin *skin, struct arena *arena);

void hose_skin_build(struct skin *skin, const struct shot *shot);
