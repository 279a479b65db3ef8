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

/*
 * Faces are drawn near to far, so that hidden ones are not shaded; few layers keep neighbours together,
 * sharing vertices. Fins are blended, and drawn far to near.
 */
enum { FACE_LAYERS = 12, FIN_LAYERS = 256 };

/* Two triangles that share the first corner and the third. */
struct quad {
    uint32_t corners[4];
    uint8_t piece, hose, finish, layer;
};

struct skin {
    struct buffer *vertices; /* struct skin_vertex */
    struct buffer *quads;    /* in the order of the curves */
    struct buffer *rings;    /* scratch */
};

struct skin hose_skin_new(struct arena *arena);

static inline const struct skin_vertex *skin_vertex_at(const struct skin *skin, uint32_t index)
{
    return (const struct skin_vertex *)skin->vertices->data + index;
}

void hose_skin_build(struct skin *skin, const struct shot *shot);
