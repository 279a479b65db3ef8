/* Particles of one pixel, splatted by a compute shader into sharp specks and a soft haze. */
#pragma once

#include "effects/disintegrate/roster.h"
#include "effects/disintegrate/scene.h"
#include "effects/disintegrate/sums.h"

/* A grid of sums over the canvas, and the picture made from it. */
struct powder_layer {
    int cell_side; /* pixels */
    int margin;    /* empty cells round the canvas */
    size_t first_cell;
    float full; /* the alpha sum that makes a cell opaque */
    struct image image;
    struct gl_texture texture;
};

struct powder {
    int copies;       /* particles from each pixel */
    float haze_share; /* of the particles */
    struct powder_layer specks, haze;
    struct sums_blur blur; /* of the haze */
    size_t cell_count, most_carries;
    struct roster roster;
    GLuint sums, carries, places;
};

struct powder powder_new(const struct scene *scene);

/* Over the bound canvas. */
void powder_draw(struct powder *powder, struct scene *scene, float progress);
