/* Fitting a result into `max_bytes`. */
#pragma once

#include "render/budget_forecast.h"

/* What earlier passes found out. Plain data that travels from step to step; zero before the first fit. */
struct attempt {
    int passes_done;
    int step; /* of the ladder, for the pass under way */
    struct forecast forecast;
};

/* Refuses, from the pictures' headers alone, a render that is over a limit and has no budget to shrink to. */
bool budget_admit(const struct production *production, struct error *error);

/* Opens the take for the next pass, noting in it what was traded. The caller frees it. */
struct take *budget_fit(struct production *production, struct attempt *attempt, struct error *error);

/* Weighs a finished pass. Sets `again` if another should run; fails with over_budget when none can fit. */
bool budget_review(const struct take *take, size_t size, struct attempt *attempt, bool *again,
                   struct error *error);
