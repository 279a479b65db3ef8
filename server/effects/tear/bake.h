/* The torn edges in full detail, baked once and without the picture. shaders/tear/baked.glsl describes them.
 */
#pragma once

#include "effects/tear/tiles.h"

/* How far round its edge the flap is measured and shades what is under it, as in baked.glsl. */
#define TEAR_OUTLINE_REACH 0.04F

struct tear_baked {
    struct tear_tiles tiles;
    struct image marks;        /* of the edge runs, laid end to end */
    struct gl_texture outline; /* canvas-sized */
};

/* Bakes no further along the track than `limit`. `scratch` is a canvas-sized GL_RGBA8 texture to draw in. */
struct tear_baked tear_bake(const struct tear *tear, const struct tear_layout *layout,
                            const struct tear_field *field, const struct stage *stage, float limit,
                            const struct gl_texture *scratch);
