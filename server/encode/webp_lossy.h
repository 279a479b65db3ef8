/* One patch as a lossy WebP picture. */
#pragma once

#include "encode/patch.h"

struct webp_lossy;

struct webp_lossy *webp_lossy_new(struct arena *arena);

/* Appends a found patch as a picture's chunks, or empties its `rect` if the change is too faint to matter. */
bool webp_lossy_encode(struct webp_lossy *lossy, struct patch *patch, const struct clip *clip,
                       struct buffer *out);
