/* zlib streams. */
#pragma once

#include "base/buffer.h"

enum deflation {
    DEFLATE_MATCHES, /* by ISA-L */
    DEFLATE_RUNS,    /* see deflate_runs.h; each piece gets its own code, which takes about 100 bytes */
};

struct deflater;

struct deflater *deflater_new(struct arena *arena);

/* Starts a stream, which is appended to `out` as it grows. */
void deflater_begin(struct deflater *deflater, struct buffer *out);

/* `input` is not empty. `last` ends the stream. */
void deflater_add(struct deflater *deflater, struct bytes input, enum deflation method, bool last);

/*
 * A stream can also be made in parts that know nothing of each other: deflater_header, then the parts, then
 * deflater_append_ending. A part is added to like a stream, but never with `last`.
 */
void deflater_begin_part(struct deflater *deflater, struct buffer *out);

/* What went into a part, or into several. Plain data. */
struct inflated {
    uint32_t checksum; /* Adler-32, which is 1 for nothing */
    size_t size;
};

struct inflated deflater_end_part(struct deflater *deflater);
struct inflated deflater_sum(struct inflated first, struct inflated second);

extern const struct bytes deflater_header;
void deflater_append_ending(struct buffer *out, struct inflated all);
