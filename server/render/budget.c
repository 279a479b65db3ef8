/*
 * Finds the highest step of the ladder that fits. Probes of a few frames aim each pass, and each pass
 * corrects the forecast. Only the last pass's file is kept, so the last of all never gambles.
 */
#include "render/budget.h"

#include "render/budget_probe.h"

#include <math.h>

/* Shares of the budget. */
static const double AIMS[MOST_PASSES] = { 0.95, 0.94, 0.82 };
static const double CLOSE_PROBE = 0.92, CLOSE_PASS = 0.85;

/* In the ladder's weight: an estimate this near a step is as good as one of that step. */
static const double NEAR_ENOUGH = 0.12;

/* How far to go from a pass that fits towards the aim. Overshooting means going all the way back. */
static const double BOLDNESS = 0.8;

/* How much larger a second pass must promise to be, when the first one fits. */
static const double WORTH_A_PASS = 1.08;

static double budget_of(const struct ladder *ladder)
{
    return ladder->production->request->max_bytes;
}

/* No format needs more than the raw pixels and a little. */
static bool fits_uncompressed(const struct ladder *ladder)
{
    enum { BYTES_PER_PIXEL = 6, BYTES_PER_FRAME = 4096 };
    double pixels = (double)ladder->canvas.width * ladder->canvas.height;
    return (pixels * BYTES_PER_PIXEL + BYTES_PER_FRAME) * ladder->frame_count <= budget_of(ladder);
}

/* The largest result that is known for certain to fit, or NULL. */
static const struct sighting *best_fit(const struct forecast *forecast, double budget)
{
    const struct sighting *best = NULL;
    for (const struct sighting *seen = forecast->sightings; seen < forecast->sightings + forecast->count;
         seen++)
        if (seen->exact && seen->bytes <= budget && (!best || seen->bytes > best->bytes))
            best = seen;
    return best;
}

static int choose_step(const struct attempt *attempt, const struct ladder *ladder)
{
    const struct forecast *forecast = &attempt->forecast;
    double budget = budget_of(ladder);
    /* Step 0 is the first to be sighted. Whatever might fit untouched is tried untouched. */
    if (forecast->count == 0 || forecast->sightings[0].least_bytes <= budget)
        return 0;
    const struct sighting *fit = best_fit(forecast, budget);
    if (fit && (fit->bytes >= CLOSE_PROBE * budget || attempt->passes_done == MOST_PASSES - 1))
        return fit->step;
    double aim = AIMS[attempt->passes_done] * budget;
    if (fit && !ladder->production->still)
        aim = fit->bytes + (aim - fit->bytes) * BOLDNESS;
    int step = 1;
    while (step < ladder->last_step && forecast_bytes(forecast, ladder, step) > aim)
        step++;
    return step;
}

static bool needs_probe(const struct forecast *forecast, const struct ladder *ladder, int step)
{
    if (forecast->count == 0)
        return true;
    const struct sighting *nearest = forecast_nearest(forecast, ladder, step);
    /* A still's probe is exact, and cheaper than a pass that misses. */
    if (ladder->production->still)
        return nearest->step != step;
    return fabs(ladder_weight(ladder, step) - ladder_weight(ladder, nearest->step)) > NEAR_ENOUGH;
}

static bool refuse(const struct ladder *ladder, double bytes, struct error *error)
{
    const struct request *request = ladder->production->request;
    const char *advice = "Raise it";
    if (ladder->last_step > 0 && (request->width || request->height) &&
        target_allows_shrinking(request->target))
        advice = "Raise it, or leave `width` and `height` out so that the picture can shrink";
    else if (request->target != TARGET_NONE && !ladder->production->still)
        advice = "Try a shorter `duration`";
    return error_at(error, ERROR_OVER_BUDGET, "/max_bytes",
                    "The result could not be made smaller than about %.0f bytes, and `max_bytes` is %d. %s.",
                    bytes, request->max_bytes, advice);
}

static bool aim_pass(struct prober *prober, struct attempt *attempt, struct error *error)
{
    const struct ladder *ladder = prober->ladder;
    struct forecast *forecast = &attempt->forecast;
    attempt->step = choose_step(attempt, ladder);
    for (int probes = 0; probes < MOST_PROBES && needs_probe(forecast, ladder, attempt->step); probes++) {
        struct sighting sighting;
        if (!prober_measure(prober, attempt->step, &sighting, error))
            return false;
        if (sighting.step == ladder->last_step && sighting.least_bytes > budget_of(ladder))
            return refuse(ladder, sighting.bytes, error);
        forecast_add(forecast, ladder, sighting);
        attempt->step = choose_step(attempt, ladder);
    }
    return true;
}

bool budget_admit(const struct production *production, struct error *error)
{
    struct ladder ladder;
    return production->request->max_bytes > 0 ||
           (ladder_init(&ladder, production, error) &&
            render_limits_allow(&production->limits, ladder.canvas.width, ladder.canvas.height,
                                ladder.frame_count, error));
}

struct take *budget_fit(struct production *production, struct attempt *attempt, struct error *error)
{
    struct ladder ladder;
    if (!ladder_init(&ladder, production, error))
        return NULL;
    struct prober prober = { .production = production, .ladder = &ladder };
    bool may_trade = production->request->max_bytes > 0 && ladder.last_step > 0 &&
                     (attempt->passes_done > 0 || !fits_uncompressed(&ladder));
    if ((!may_trade || aim_pass(&prober, attempt, error)) &&
        prober_turn_to(&prober, ladder_trade(&ladder, attempt->step), error)) {
        ladder_report(&ladder, prober.take);
        return prober.take;
    }
    take_free(prober.take);
    return NULL;
}

static bool is_far_below(const struct attempt *attempt, const struct ladder *ladder, double bytes)
{
    return attempt->passes_done == 1 && !ladder->production->still &&
           bytes < CLOSE_PASS * budget_of(ladder) &&
           forecast_bytes(&attempt->forecast, ladder, choose_step(attempt, ladder)) > WORTH_A_PASS * bytes;
}

bool budget_review(const struct take *take, size_t size, struct attempt *attempt, bool *again,
                   struct error *error)
{
    *again = false;
    if (take->production->request->max_bytes == 0)
        return true;
    struct ladder ladder;
    if (!ladder_init(&ladder, take->production, error))
        return false;
    double bytes = (double)size;
    forecast_add(&attempt->forecast, &ladder, (struct sighting){ attempt->step, bytes, true, bytes });
    attempt->passes_done++;
    if (bytes <= budget_of(&ladder)) {
        *again = is_far_below(attempt, &ladder, bytes);
        return true;
    }
    *again = attempt->passes_done < MOST_PASSES && attempt->step < ladder.last_step;
    return *again || refuse(&ladder, bytes, error);
}
