/* GIF's compression. */
#pragma once

#include "base/buffer.h"

struct lzw;

/* Working memory, which carries nothing from one call to the next. */
struct lzw *lzw_new(struct arena *arena);

/* Appends an image's data: code size, sub-blocks and terminator. `count` >= 1; indices are below 2^bits. */
void lzw_compress(struct lzw *lzw, const uint8_t *indices, size_t count, int bits, struct buffer *out);
