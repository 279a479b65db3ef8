/* Turns the inflated data of an 8-bit PNG, without a palette or interlace, into rows. */
#pragma once

#include "image/rows.h"

struct unfilter;

/* NULL if the picture is too wide for a band of its rows to be held. */
struct unfilter *unfilter_new(struct arena *arena, int width, int height, int channels, struct row_sink sink);

/* The next bytes, cut anywhere. Ignores any after the last row. False if a row names no known filter. */
bool unfilter_take(struct unfilter *unfilter, struct bytes data);

int unfilter_rows_missing(const struct unfilter *unfilter);
