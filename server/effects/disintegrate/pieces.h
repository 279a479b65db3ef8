/* Pieces with an outline. Drawn as triangles, they turn and grow without holes and hide one another. */
#pragma once

#include "effects/disintegrate/scene.h"

struct pieces {
    enum ramp_row ramp; /* RAMP_FLAKES for flakes */
    int count;
    float *releases; /* falling, so that those which left first are drawn on top */
    GLuint vertex_array;
};

/* Hands GL those in `list`, a buffer of struct piece, that can ever show. Leaves `list` spoilt. */
struct pieces pieces_new(const struct scene *scene, const struct buffer *list, enum ramp_row ramp);

/* Over the bound canvas. */
void pieces_draw(const struct pieces *pieces, const struct scene *scene, float progress);
