/*
 * The alpha of a lossy WebP. libwebp runs its general lossless encoder on it, which takes several times as
 * long as the colour. This knows only runs and copies of the row above, which is what alpha consists of.
 */
#pragma once

#include "base/buffer.h"

struct webp_alpha;

struct webp_alpha *webp_alpha_new(struct arena *arena);

/* The content of an ALPH chunk, valid until the next call. `plane` has no gaps between its rows. */
struct bytes webp_alpha_encode(struct webp_alpha *alpha, const uint8_t *plane, int width, int height);
