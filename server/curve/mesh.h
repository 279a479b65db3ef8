/* Indexed triangles from a tube's rings, for export. */
#pragma once

#include "curve/model.h"
#include "curve/tube.h"

struct mesh_recipe {
    const struct ring *rings;
    int ring_count;
    int sides;
    float girth;     /* the length along the tube over which v rises by 1 */
    unsigned parts;  /* a bit for each tube_part to take */
    mat4s placement; /* a rotation and a shift */
};

/*
 * Each ring has sides + 1 vertices, with u running round it, and a pole has one. A seal's UVs lie on the disc
 * in the unit square. The mesh may be empty, and its material is the caller's to fill in.
 */
struct model_mesh mesh_build(struct arena *arena, const struct mesh_recipe *recipe);
