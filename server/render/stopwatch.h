/* Where a render's time goes. */
#pragma once

/* A stopwatch charges nothing to the waiting phase. */
enum phase { PHASE_WAIT, PHASE_DECODE, PHASE_BAKE, PHASE_DRAW, PHASE_ENCODE, PHASE_COUNT };

struct stopwatch {
    double seconds[PHASE_COUNT];
    enum phase running;
    double since;
};

/* Charges time to `phase` from now on. Returns the phase before, to switch back to. */
enum phase stopwatch_switch(struct stopwatch *stopwatch, enum phase phase);

const char *phase_name(enum phase phase);
