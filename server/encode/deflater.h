/* zlib streams. */
#pragma once

#include "base/buffer.h"

enum deflation {
    DEFLATE_MATCHES, /* by ISA-L */
    DEFLATE_RUNS,    /* see deflate_runs.h; each piece gets its own code, which takes about 100 bytes */
};

struct deflater;

struct deflater *deflater_new(struct arena *arena);

/* Starts a stream, which is appended to `out` as it grows. The caller may empty `out` between calls. */
void deflater_begin(struct deflater *deflater, struct buffer *out);

/* `input` is not empty. `last` ends the stream. */
void deflater_add(struct deflater *deflater, struct bytes input, enum deflation method, bool last);
