/* What each pixel of a result takes from the source, along one axis. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

enum { LANCZOS_LOBES = 3 };

struct axis {
    int source_size, result_size;
    double start, length; /* the part of the source that is wanted */
};

struct weights {
    int taps;      /* source pixels for each result pixel; an even number, so the last may be past the end */
    int *firsts;   /* the first of them, never falling */
    float *values; /* for each result pixel and each tap, the weight as often as was asked for */
};

/* The source is mirrored at its ends. False when memory runs out. */
bool lanczos_weigh(struct arena *arena, struct axis axis, int copies, struct weights *weights);
