#include "base/patience.h"

#include "base/clock.h"

bool patience_holds(const struct patience *patience, double progress, struct error *error)
{
    if (clock_now() >= patience->deadline)
        return error_set(
            error, ERROR_DEADLINE_PASSED,
            "The deadline passed at %.0f%% done; it includes time spent waiting. FXD_TIMEOUT sets it "
            "for /v1/render, and FXD_JOB_TIMEOUT for /v1/jobs.",
            progress * 100);
    return !patience->still_wanted || patience->still_wanted(patience->context, progress) ||
           error_set(error, ERROR_CANCELLED, "The render was cancelled.");
}
