/*
 * The triangles of one frame: the faces that look at the viewer, and a fin along each silhouette and crease.
 * A fin fades out over one pixel, which anti-aliases the edge at a fraction of multisampling's cost.
 */
#pragma once

#include "effects/hose/occlusion.h"

/* Each paragraph is one attribute of shaders/hose/tube.vert. */
struct skin_vertex {
    vec2s pixel;
    float nearness; /* 1 / distance from the eye */
    float cover;    /* opacity; a fin takes it to 0, or lower where ribs stand out */

    vec3s normal; /* turned so that the eye lies along z */
    float blur;   /* radians that the normal turns in a pixel */

    struct exposure exposure;
    float light; /* falls from 1 down a bore */

    vec3s direction; /* of the tube, turned like the normal */

    uint8_t color[4]; /* sRGB; the last is unused */

    vec2s pattern;   /* turns round the tube, and repeats along it */
    float on_wall;   /* 1, or 0 on rims and seals */
    float rib_cover; /* pixels that a rib's crest stands out at a silhouette */
};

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

/* The scene must be posed and its occlusion measured. `texture` is the source, or NULL. */
void skin_build(struct skin *skin, const struct scene *scene, const struct view *view,
                const struct occlusion *occlusion, const struct image *texture, float progress);
