/* What lies behind the tubes: their shadow, and the glow of neon. Both are soft, so a small picture holds
 * them. */
#pragma once

#include "effects/hose/camera.h"
#include "effects/underlay.h"

struct backdrop_layer {
    struct haze haze; /* it covers the canvas, and fades out towards the edges */
    float *planes;
};

void hose_backdrop_open(struct backdrop_layer *layer, const struct stage *stage);

/* The scene must be posed at this progress. */
void hose_backdrop_paint(struct backdrop_layer *layer, const struct scene *scene, const struct view *view,
                         float progress);
