/* Blurs a grid of sums into a soft cloud. */
#pragma once

#include "effects/disintegrate/sums.h"
#include "effects/effect.h"
#include "effects/underlay.h"

enum { HAZE_REACH = 5 /* cells */ };

/* Weighs two cells: the one `offset` cells before the middle, and the one as far after it. */
struct haze_tap {
    int offset;
    uint32_t weight;
};

struct haze_blur {
    struct sums_grid grid;
    struct haze_tap taps[2 * HAZE_REACH * (HAZE_REACH + 1)];
    int tap_count, total_weight;
    int reach;     /* of the taps, in rows */
    uint8_t *used; /* for each block of the grid */
    struct haze haze;
};

/* Lays the grid out from cell `start` on, which begins a block. Its `full` is still to be set. */
struct haze_blur haze_blur_new(const struct stage *stage, int start, int side);

/* Makes it a Gaussian whose deviations, in cells, lie along and across the unit vector `axis`. */
void haze_blur_aim(struct haze_blur *blur, struct xy axis, float along, float across);

/* Paints the blur's haze, which nears opaque softly, and empties the grid. */
void haze_blur_run(const struct haze_blur *blur, struct sum *cells);
