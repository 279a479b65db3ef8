/* Predicts the size at any step of a ladder from the sizes seen at a few. */
#pragma once

#include "render/budget_ladder.h"

enum { MOST_PASSES = 3, MOST_PROBES = 5 /* before each pass */ };

struct sighting {
    int step;
    double bytes;
    bool exact;
    double least_bytes; /* the true size is hardly below this */
};

/* Plain data; zero at first. */
struct forecast {
    double log_correction; /* of estimates, by the exact sightings so far */
    int count;
    struct sighting sightings[MOST_PASSES * (MOST_PROBES + 1)]; /* in the order of their steps */
};

/* An exact sighting also corrects past and future estimates, which tend to be wrong alike. */
void forecast_add(struct forecast *forecast, const struct ladder *ladder, struct sighting sighting);

/* These two need at least one sighting. */
double forecast_bytes(const struct forecast *forecast, const struct ladder *ladder, int step);
const struct sighting *forecast_nearest(const struct forecast *forecast, const struct ladder *ladder,
                                        int step);
