/* The hose effect's drawing callbacks; see struct effect. */
#pragma once

#include "effects/hose/backdrop.h"
#include "effects/hose/batches.h"

struct hose_state {
    struct scene scene;
    struct camera camera;
    struct occlusion *occlusion;
    struct backdrop_layer backdrop;
    struct skin skin, last_skin;
    struct batches batches;
    struct image tile; /* the source, resampled; no pixels if no hose carries it */
    bool tile_is_new;  /* since the last frame */
    int oversampling;  /* 1, or 2 to draw twice as large and reduce */
    /* The last frame's tubes over nothing, oversampled. A frame draws only the part of them that changes. */
    struct image tubes;
    struct rect covered;      /* of `tubes`; the rest is transparent */
    struct gl_target drawing; /* for that part */
    struct gl_texture tile_texture, canvas;
    struct gl_target target;
    GLuint vertex_array, vertex_buffer;
};

bool hose_prepare(void *memory, const void *params, const struct stage *stage, struct error *error);
void hose_reload(void *memory, const void *params, const struct stage *stage);
const struct gl_target *hose_draw(void *memory, const void *params, const struct stage *stage,
                                  float progress);
