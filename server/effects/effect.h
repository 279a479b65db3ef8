/* What an effect is, and what it is given to draw with. */
#pragma once

#include "base/adjustments.h"
#include "gl/objects.h"
#include "param/keyframes.h"

struct model;

struct stage {
    struct arena *arena; /* ends with the render; holds the effect's memory and GL objects */
    struct gl *gl;
    int width, height; /* the canvas, in pixels */
    /*
     * SOURCE_FITTED: canvas-sized, transparent outside `picture`.
     * SOURCE_TEXTURE: the whole source at its own aspect, within 1024 pixels a side; NULL if there is none.
     */
    const struct image *source;
    bool source_is_animated; /* its pixels will be replaced between frames; see `reload` */
    struct rect picture; /* where the fitted source lies; for SOURCE_TEXTURE, the canvas less its padding */
    /* The source's own pixel grid on the canvas: where one of its corners lies, and the size of one cell. */
    struct xy grid_origin, grid_step;
    bool nearest; /* the source was fitted without smoothing */
    /* By picture_ref.slot: the effect's own pictures, stretched over the source, at the size of `picture`. */
    const struct image *pictures;
    uint32_t seed;
    /* Sought to the frame's progress before each `draw`. `prepare` may seek it to look over the whole motion.
     */
    struct keyframes *keyframes;
    /* The one progress that will be drawn, or NAN. It may save work but never changes a pixel. */
    float only_progress;
    struct adjustments *adjustments; /* `prepare` notes what it could not do as asked */
};

enum source_use {
    SOURCE_FITTED,  /* required; the canvas follows it */
    SOURCE_TEXTURE, /* optional; the canvas is square by default */
};

struct effect {
    struct schema schema; /* first, so that a bound variant leads back to its effect */
    enum source_use source_use;
    float default_at;
    size_t state_size; /* `state` below is this many bytes, zeroed before `prepare` */
    /*
     * JSON objects for the `effect` field, ending with NULL. Workers draw each, small, before they report
     * ready, so together they must reach every program and GL state that any request can.
     */
    const char *const *warm_ups;

    /* Bakes what does not change with progress. An animated source always shows the clip's first frame here.
     */
    bool (*prepare)(void *state, const void *params, const struct stage *stage, struct error *error);

    /* Takes in the new pixels of an animated source. */
    void (*reload)(void *state, const void *params, const struct stage *stage);

    /*
     * Draws the frame at `progress`, premultiplied, over nothing, and returns the canvas-sized GL_RGBA8
     * target that holds it. The caller puts the background under it. The pixels depend only on the
     * parameters, the stage and `progress`, never on earlier frames. Another render may have used the context
     * in between, so bind everything and set every uniform; gl_reset_state has run. NULL for an effect that
     * draws nothing.
     */
    const struct gl_target *(*draw)(void *state, const void *params, const struct stage *stage,
                                    float progress);

    /* Optional: the mesh at `progress`, for format=glb. Runs instead of `prepare`, and `stage->gl` is NULL.
     */
    const struct model *(*model)(const void *params, const struct stage *stage, float progress,
                                 struct error *error);
};

extern const struct effect none_effect, tear_effect, hose_effect, disintegrate_effect;

/* The schemas of all effects, ending with NULL. */
extern const struct schema *const effect_schemas[];

static inline const struct effect *effect_of(const struct schema *schema)
{
    return (const struct effect *)schema;
}
