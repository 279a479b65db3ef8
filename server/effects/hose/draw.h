/* The hose effect's drawing callbacks; see struct effect. */
#pragma once

#include "effects/hose/backdrop.h"
#include "effects/hose/skin.h"

struct hose_state {
    struct scene scene;
    struct camera camera;
    struct occlusion *occlusion;
    struct backdrop_layer backdrop;
    struct skin skin;
    struct image tile; /* the source, resampled; no pixels if no hose carries it */
    int oversampling;  /* 1, or 2 to draw twice as large and reduce */
    struct gl_texture tile_texture, backdrop_texture, drawing_texture;
    struct gl_target drawing; /* oversampled */
    struct gl_target reduced; /* only when oversampling */
    GLuint vertex_array, vertex_buffer;
};

bool hose_prepare(void *memory, const void *params, const struct stage *stage, struct error *error);
void hose_reload(void *memory, const void *params, const struct stage *stage);
const struct gl_target *hose_draw(void *memory, const void *params, const struct stage *stage,
                                  float progress);
