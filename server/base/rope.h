/* A file whose bytes lie in several runs, so that large parts of it need not be copied together. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

/* Someone else's bytes, in order. */
struct rope {
    const struct bytes *runs;
    int count;
    size_t size;
};

struct rope rope_of(const struct bytes *bytes);

/* The bytes from `first` up to but without `end`. */
struct rope rope_cut(struct arena *arena, struct rope rope, size_t first, size_t end);

/* In one run: the rope's own if it has just one, or else a copy. */
struct bytes rope_flatten(struct arena *arena, struct rope rope);

/* Says that `size` bytes from offset `from` of a source belong before offset `at` of a written file. */
struct splice {
    size_t at, from, size;
};

/* Bytes that are in memory, or else, when `data` is NULL, lie at `offset` in a splicer's source. */
struct excerpt {
    const uint8_t *data;
    size_t offset, size;
};

struct splicer {
    int source;             /* a file */
    struct buffer *splices; /* of struct splice */
    bool failed;            /* to read the source */
};

/* Adds an excerpt to a file: as a splice, if it is a large one from the source. Otherwise `splicer` may be
 * NULL. */
void splicer_write(struct splicer *splicer, FILE *out, struct excerpt part);

/* Needs room for 2 * count + 1 runs. False if the splices, which are not trusted, do not fit the two files.
 */
bool rope_splice(struct bytes written, struct bytes source, const struct splice *splices, int count,
                 struct bytes *runs, struct rope *rope);
