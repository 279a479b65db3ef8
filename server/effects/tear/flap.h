/* A flap: the paper that one lane gives up, measured as it lies flat, in the track's frame. */
#pragma once

#include "effects/tear/field.h"

enum { TEAR_FLAP_BINS = 192, TEAR_FLAP_MOST_POINTS = 63 };

struct tear_flap {
    struct interval lane;
    struct interval along, across; /* empty if the lane gives up nothing */
    /* The flap's extent across the track, in even steps along it. */
    float bins_from, bin_length;
    struct interval bins[TEAR_FLAP_BINS];
};

/* With `skip_clear`, the parts where the source is transparent do not count. */
void tear_flap_measure(struct tear_flap *flap, const struct tear_layout *layout,
                       const struct tear_field *field, int lane, bool skip_clear);

/* The extent across the track of one stretch of the flap; empty if there is no paper there. */
struct interval tear_flap_across(const struct tear_flap *flap, struct interval along);

/* Roughly how opaque the flap is, from 0 to 1, at up to TEAR_FLAP_MOST_POINTS points `spacing` apart along
 * the track. */
void tear_flap_opacities(const struct tear_flap *flap, const struct tear_layout *layout,
                         const struct tear_field *field, struct xy first, float spacing, int count,
                         float *opacities);
