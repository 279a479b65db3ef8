/* Fewer levels of colour or alpha, which a byte budget trades where there is no palette. */
#pragma once

#include "image/image.h"

/* In both, `part` starts as a copy of `area` of `frame`. */

/* To multiples of `step`, or to 255. Flat runs stay exact: there it could be seen, and saves nothing. */
void rounding_of_color(const struct image *frame, struct rect area, int step, struct image *part);

/* To evenly spaced levels. Smooth alpha is dithered, because it would band. */
void rounding_of_alpha(const struct image *frame, struct rect area, int levels, struct image *part);
