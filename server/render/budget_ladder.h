/* Every trade that a byte budget may make for one production, in steps from untouched (0) to smallest. */
#pragma once

#include "render/take.h"

struct rung;

struct ladder {
    const struct production *production;
    const struct rung *rungs;
    int last_step;
    /* At step 0. */
    struct trade untouched;
    struct size canvas;
    int frame_count;
    double seconds; /* without the holds */
};

/* Reads no pixels. Fails if the animation is too long for its target. */
bool ladder_init(struct ladder *ladder, const struct production *production, struct error *error);

struct trade ladder_trade(const struct ladder *ladder, int step);

/* The logarithm of the step's size as a share of step 0's, on a typical clip. Never rises with the step. */
double ladder_weight(const struct ladder *ladder, int step);

/* Names in the take's adjustments what it gave up. */
void ladder_report(const struct ladder *ladder, struct take *take);
