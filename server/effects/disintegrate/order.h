/* The order in which the pixels of the visible part leave. */
#pragma once

#include "effects/disintegrate/site.h"

enum {
    ORDER_TIME_STEPS = 1 << 16,
    ORDER_TIME_MASK = ORDER_TIME_STEPS - 1,
    ORDER_REACH_SHIFT = 16,
    ORDER_STRAND_SHIFT = 24
};

/*
 * Fills a word for each pixel, in rows from the top without gaps: 16 bits of time, then 8 of how far the edge
 * colours reach and 8 of strand, each a share of 1. The first visible pixel has the time 0 and the last
 * `span`, which is under 1. Noise of the grain's size moves each by up to half of `crumbs` of that.
 */
void order_bake(const struct site *site, float span, float crumbs, uint32_t *words);

static inline float order_time(uint32_t word)
{
    return (int)(word & ORDER_TIME_MASK) * (1.0F / ORDER_TIME_STEPS);
}

/* How far ahead the edge colours show, as a share of their width. */
static inline float order_reach(uint32_t word)
{
    return (int)(word >> ORDER_REACH_SHIFT & 0xff) * (1.0F / 256);
}

/* Powder lives longest along the strands, which become wisps. */
static inline float order_life_share(uint32_t word, float wisps)
{
    return 1 - wisps + (int)(word >> ORDER_STRAND_SHIFT) * (wisps / 256);
}
