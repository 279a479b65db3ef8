#include "render/budget_forecast.h"

#include <math.h>
#include <string.h>

/* Of log size against the ladder's weight, beyond the sightings. A typical clip's is 1. */
static const double LEAST_SLOPE = 0.4, MOST_SLOPE = 1.5;

/* Sightings closer in weight than this say more about noise than about slope. */
static const double LEAST_SPAN = 0.1;

void forecast_add(struct forecast *forecast, const struct ladder *ladder, struct sighting sighting)
{
    struct sighting *sightings = forecast->sightings;
    if (sighting.exact && forecast->count > 0) {
        double correction = sighting.bytes / forecast_bytes(forecast, ladder, sighting.step);
        for (int i = 0; i < forecast->count; i++)
            sightings[i].bytes *= sightings[i].exact ? 1 : correction;
        forecast->log_correction += log(correction);
    } else if (!sighting.exact) {
        sighting.bytes *= exp(forecast->log_correction);
    }
    int place = 0;
    while (place < forecast->count && sightings[place].step < sighting.step)
        place++;
    if (place == forecast->count || sightings[place].step > sighting.step)
        memmove(sightings + place + 1, sightings + place,
                (size_t)(forecast->count++ - place) * sizeof sighting);
    sightings[place] = sighting;
}

static double span_between(const struct ladder *ladder, int step, int other_step)
{
    return ladder_weight(ladder, other_step) - ladder_weight(ladder, step);
}

const struct sighting *forecast_nearest(const struct forecast *forecast, const struct ladder *ladder,
                                        int step)
{
    const struct sighting *nearest = forecast->sightings;
    for (const struct sighting *next = nearest + 1; next < forecast->sightings + forecast->count; next++)
        if (next->step == step ||
            fabs(span_between(ladder, step, next->step)) < fabs(span_between(ladder, step, nearest->step)))
            nearest = next;
    return nearest;
}

static double slope_between(const struct ladder *ladder, const struct sighting *from,
                            const struct sighting *to)
{
    double span = span_between(ladder, from->step, to->step);
    return span == 0 ? 1 : log(to->bytes / from->bytes) / span;
}

double forecast_bytes(const struct forecast *forecast, const struct ladder *ladder, int step)
{
    const struct sighting *from = forecast->sightings, *last = from + forecast->count - 1;
    while (from < last && from[1].step <= step)
        from++;
    double slope = 1;
    if (from < last) {
        slope = slope_between(ladder, from, from + 1);
    } else {
        const struct sighting *earlier = last;
        while (earlier > forecast->sightings && span_between(ladder, last->step, earlier->step) < LEAST_SPAN)
            earlier--;
        slope = fmin(fmax(slope_between(ladder, earlier, last), LEAST_SLOPE), MOST_SLOPE);
    }
    return from->bytes * exp(slope * span_between(ladder, from->step, step));
}
