/* zlib streams, through ISA-L. */
#pragma once

#include "base/buffer.h"

struct deflater;

struct deflater *deflater_new(struct arena *arena);

/* Starts a stream, which is appended to `out` as it grows. The caller may empty `out` between calls. */
void deflater_begin(struct deflater *deflater, struct buffer *out);

/* `last` ends the stream. */
void deflater_add(struct deflater *deflater, struct bytes input, bool last);
