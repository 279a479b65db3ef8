/* How long a caller will wait for something that blocks. */
#pragma once

#include "base/error.h"

/* Seconds between two checks while blocked. */
static const double PATIENCE_INTERVAL = 0.05;

struct patience {
    double deadline; /* by clock_now */
    /* Optional: asked on the waiting thread, with progress from 0 to 1. False means nobody wants the result.
     */
    bool (*still_wanted)(void *context, double progress);
    void *context;
};

/* Fails with deadline_passed or cancelled. */
bool patience_holds(const struct patience *patience, double progress, struct error *error);
