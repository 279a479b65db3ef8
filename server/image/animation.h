/* Builds the frames of a GIF, an APNG or an animated WebP from their patches. */
#pragma once

#include "image/decoder.h"

struct animation;

/* `converter` may be NULL. Allocates nothing large until a frame is read. */
struct animation *animation_new(struct arena *arena, const struct source *source,
                                const struct color_converter *converter);

/* Gives the sink the whole frame, as straight 8-bit sRGB. */
bool animation_read(struct animation *animation, int frame, struct row_sink sink, struct error *error);
