/* When each pixel and each piece leaves. */
#pragma once

#include "effects/disintegrate/cut.h"

enum {
    SCHEDULE_TIME_STEPS = 1 << 16,
    SCHEDULE_TIME_MASK = SCHEDULE_TIME_STEPS - 1,
    SCHEDULE_REACH_SHIFT = 16,
    SCHEDULE_STRAND_SHIFT = 24
};

enum { SCHEDULE_RUN = 32 /* particles of powder along a row, whose pixels are passed over together */ };

/* Over the visible pixels of one run. With none, `first` is greater than `last`. */
struct schedule_run {
    float first, last; /* times */
    float end;         /* none of their powder flies after this */
};

struct schedule {
    /*
     * A word for each pixel of the site's visible part: 16 bits of time, then 8 of how far the edge colours
     * reach and 8 of strand, each a share of 1. The pixel starts to leave at its time and takes `window`.
     */
    const uint32_t *words;
    float window;
    int stride; /* pixels from one particle of powder to the next */
    struct schedule_run *runs;
    int runs_per_row;
    int visible_count; /* pixels */
    /* A piece takes over from its pixels at this share of its release time, so that shards crack early. */
    float crack_share;
    struct buffer *pieces, *flakes; /* of struct piece, with their release times; no pieces for powder */
};

static inline float schedule_time(uint32_t word)
{
    return (int)(word & SCHEDULE_TIME_MASK) * (1.0F / SCHEDULE_TIME_STEPS);
}

/* How far ahead the edge colours show, as a share of their width. */
static inline float schedule_reach(uint32_t word)
{
    return (int)(word >> SCHEDULE_REACH_SHIFT & 0xff) * (1.0F / 256);
}

/* Powder lives longest along the strands, which become wisps. */
static inline float schedule_life_share(uint32_t word, float wisps)
{
    return 1 - wisps + (int)(word >> SCHEDULE_STRAND_SHIFT) * (wisps / 256);
}

/* `y` counts from the top of the visible part. */
static inline const struct schedule_run *schedule_runs(const struct schedule *schedule, int y)
{
    return schedule->runs + (size_t)y * (size_t)schedule->runs_per_row;
}

/* It ends with the stage. */
bool schedule_bake(const struct site *site, bool as_powder, struct schedule *schedule, struct error *error);
