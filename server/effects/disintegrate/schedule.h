/* When each pixel and each piece leaves. */
#pragma once

#include "effects/disintegrate/cut.h"
#include "effects/disintegrate/order.h"

enum { SCHEDULE_RUN = 32 /* particles of powder along a row, whose pixels are passed over together */ };

/* Over the visible pixels of one run. With none, `first` is greater than `last`. */
struct schedule_run {
    float first, last; /* times */
    float end;         /* none of their powder flies after this */
};

struct schedule {
    const uint32_t *words; /* see order.h */
    float window;          /* a pixel starts to leave at its time, and takes this long */
    int stride;            /* pixels from one particle of powder to the next */
    struct schedule_run *runs;
    int runs_per_row;
    int visible_count; /* pixels */
    /* A piece takes over from its pixels at this share of its release time, so that shards crack early. */
    float crack_share;
    struct buffer *pieces, *flakes; /* of struct piece, with their release times; no pieces for powder */
};

/* `y` counts from the top of the visible part. */
static inline const struct schedule_run *schedule_runs(const struct schedule *schedule, int y)
{
    return schedule->runs + (size_t)y * (size_t)schedule->runs_per_row;
}

/* It ends with the stage. */
bool schedule_bake(const struct site *site, bool as_powder, struct schedule *schedule, struct error *error);
