/* A cache of blobs with a note on each, bounded in bytes, that forgets the least recently used. Thread-safe.
 */
#pragma once

#include "base/blob.h"
#include "base/digest.h"

struct lru;

struct lru_usage {
    size_t bytes, entries;
};

/* Each entry's note is `note_size` bytes of plain data. */
struct lru *lru_new(struct arena *arena, size_t most_bytes, size_t note_size);

/* On a hit, copies the note and returns a reference that the caller releases; otherwise NULL. */
struct blob *lru_get(struct lru *lru, const struct digest *key, void *note);

/* Takes a reference of its own, and replaces any entry with this key. A blob that is too large is not kept.
 */
void lru_put(struct lru *lru, const struct digest *key, struct blob *blob, const void *note);

struct lru_usage lru_usage(struct lru *lru);
