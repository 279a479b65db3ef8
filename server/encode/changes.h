/* What changes from one frame of an animation to the next, and when. */
#pragma once

#include "encode/encoder.h"

/* The least rectangle outside which two images of one size are equal; all zero if they are equal throughout.
 */
struct rect changes_between(const struct image *before, const struct image *after);

/*
 * How long frames `first` up to but without `end` show, in ticks. The running total is what gets rounded, so
 * the delays of a clip add up to its length.
 */
int changes_delay(const struct clip *clip, int first, int end, double ticks_per_second);

/* For encoders that leave a piece empty when its frame repeats the last: the next frame that has a piece. */
int changes_next(const struct clip *clip, const struct piece *pieces, int index);
