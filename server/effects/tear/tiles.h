/* The picture cut into tiles by what happens to them, so that only those near a torn edge cost anything. */
#pragma once

#include "effects/tear/field.h"

enum tear_tile { TEAR_TILE_EDGE, TEAR_TILE_HOLE, TEAR_TILE_WHOLE };

struct tear_tiles {
    GLuint vertex_array;
    struct interval along; /* the canvas's extent */
    float fringe;          /* stretches are drawn this much longer at both ends */
    int first[TEAR_TILE_WHOLE], count[TEAR_TILE_WHOLE]; /* of the vertices of each kind that is drawn */
};

/* Edge tiles cover everything within `hole_reach` of the hole's edge and `print_reach` of the print's. */
struct tear_tiles tear_tiles_new(struct arena *arena, const struct tear_layout *layout,
                                 const struct tear_field *field, float hole_reach, float print_reach);

/* Runs the current program, whose vertex shader is "tear/tile.vert", on a stretch of the track. */
void tear_tiles_draw(const struct tear_tiles *tiles, enum tear_tile kind, struct interval stretch);
