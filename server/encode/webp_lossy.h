/* One patch as a lossy WebP picture. */
#pragma once

#include "encode/patch.h"

#include <webp/encode.h>

struct webp_lossy;

struct webp_lossy *webp_lossy_new(struct arena *arena);

/* Appends a found patch as a whole WebP file, or empties its `rect` if the change is too faint to matter. */
bool webp_lossy_encode(struct webp_lossy *lossy, struct patch *patch, const struct clip *clip,
                       struct buffer *out);

/* A WebPWriterFunction for a picture whose `custom_ptr` is a `struct buffer`. */
int webp_append_to_buffer(const uint8_t *data, size_t size, const WebPPicture *picture);
