/*
 * The triangles of one frame: the faces that look at the viewer, and a fin along each silhouette and crease.
 * A fin fades out over one pixel, which anti-aliases the edge at a fraction of multisampling's cost.
 */
#pragma once

#include "effects/hose/hoop.h"

/* Which parts are drawn together. */
enum finish { FINISH_BODY, FINISH_SLEEVE, FINISH_STEEL, FINISH_COUNT };

/* A range of `indices`. */
struct batch {
    size_t first, count;
};

struct skin {
    struct buffer *vertices; /* struct skin_vertex */
    struct buffer *indices;  /* uint32_t */
    struct batch faces[MOST_HOSES][FINISH_COUNT];
    struct batch fins[MOST_HOSES][FINISH_COUNT]; /* far to near; draw them after all faces */
    struct skin_scratch *scratch;
};

void skin_open(struct skin *skin, struct arena *arena);

void skin_build(struct skin *skin, const struct shot *shot);
