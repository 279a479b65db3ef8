/* Pieces with an outline. Drawn as triangles, they turn and grow without holes and hide one another. */
#pragma once

#include "effects/disintegrate/scene.h"

struct pieces {
    enum ramp_row ramp; /* RAMP_FLAKES for flakes */
    int count;
    const struct piece *all; /* in the order in which they are drawn */
    bool textured;           /* otherwise each has one colour */
    int corners; /* of the one triangle or two that cover each: see vertex_weights in piece.vert */
    GLuint vertex_array, vertices;
};

/* Keeps those in `list`, a buffer of struct piece, that can ever show, and orders them. */
struct pieces pieces_new(const struct scene *scene, struct buffer *list, enum ramp_row ramp);

/* Over the bound canvas. Only textured pieces read `source`. */
void pieces_draw(const struct pieces *pieces, const struct scene *scene, const struct gl_texture *source,
                 float progress);
