/* Measures a step of a ladder by encoding a few frames, and shares the work between steps where it can. */
#pragma once

#include "render/budget_forecast.h"

/* Start with only `production` and `ladder` set. The caller frees `take`. */
struct prober {
    struct production *production;
    const struct ladder *ladder;
    struct take *take; /* of the last trade */
};

/* Makes `take` one with this trade, not yet planned. */
bool prober_turn_to(struct prober *prober, struct trade trade, struct error *error);

bool prober_measure(struct prober *prober, int step, struct sighting *sighting, struct error *error);
