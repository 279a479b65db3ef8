#include "render/stopwatch.h"

#include "base/clock.h"

enum phase stopwatch_switch(struct stopwatch *stopwatch, enum phase phase)
{
    double now = clock_now();
    enum phase before = stopwatch->running;
    if (before != PHASE_WAIT)
        stopwatch->seconds[before] += now - stopwatch->since;
    stopwatch->running = phase;
    stopwatch->since = now;
    return before;
}

const char *phase_name(enum phase phase)
{
    static const char *const names[PHASE_COUNT] = { "wait", "decode", "bake", "draw", "encode" };
    return names[phase];
}
