/* The order in which the pixels of the visible part leave. */
#pragma once

#include "effects/disintegrate/site.h"

/* Rows from the top of the site's visible part, without gaps. */
struct order_map {
    float *keys; /* 0 for the first visible pixel and 1 for the last */
    /* For each pixel, the top half of its word in the schedule: see schedule.h. The bottom half is 0. */
    uint32_t *words;
};

/* `crumbs` is the range of the noise, of the grain's size, that is added to the keys. */
bool order_bake(struct arena *arena, const struct site *site, float crumbs, struct order_map *map,
                struct error *error);
