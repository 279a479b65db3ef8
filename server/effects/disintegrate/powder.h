/* Particles of one pixel, splatted by a compute shader into sharp specks and a soft haze. */
#pragma once

#include "effects/disintegrate/haze.h"
#include "effects/disintegrate/roster.h"
#include "effects/disintegrate/scene.h"

struct powder {
    struct roster_plan plan;
    struct sums_grid specks; /* the sums hold these and then the haze */
    struct haze_blur blur;
    size_t most_carries; /* pairs of them */
    GLuint sums, carries, particles, settings;
};

struct powder powder_new(const struct scene *scene);

/* Adds up the powder of a frame. Returns the sums, mapped until powder_finish; NULL if there is none. */
struct sum *powder_splat(const struct powder *powder, const struct scene *scene, float progress);

/* The sums have to be empty again by now. */
void powder_finish(const struct powder *powder);
