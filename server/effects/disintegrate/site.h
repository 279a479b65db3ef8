/* Where things lie on the canvas for one render. Lengths are canvas pixels. */
#pragma once

#include "effects/disintegrate/params.h"
#include "effects/effect.h"

struct site {
    const struct disintegrate *params;
    const struct stage *stage;
    float unit;          /* one picture height */
    int least_alpha;     /* a pixel is visible from this alpha up: 0 if the source may change */
    struct rect visible; /* holds every visible pixel; the whole picture if there is none */
    struct xy center;
    struct xy downwind; /* the prevailing direction of flight, of length 1 */
    /* The grid of grains: one corner of it, and the size of a cell, which is at least a pixel. */
    struct xy grain_origin, grain_size;
    bool pixel_art; /* the source's pixels are crisp blocks, and the grid keeps to them */
};

struct site site_survey(const struct disintegrate *params, const struct stage *stage);

/* Whether any of the pixels from `left` up to `right` of one row is visible. */
bool site_sees(const struct site *site, int left, int right, int y);
