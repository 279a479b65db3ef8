#include "base/lru.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Each blob is one or two of the process's mappings, of which Linux allows 65,530. */
enum { MOST_ENTRIES = 20000 };

struct cached {
    struct digest key; /* first, so that the tree compares entries as keys */
    struct blob *blob;
    TAILQ_ENTRY(cached) by_use;
    uint8_t note[];
};

struct lru {
    pthread_mutex_t lock;
    void *tree;
    TAILQ_HEAD(, cached) by_use; /* oldest first */
    size_t most_bytes, note_size;
    struct lru_usage usage;
};

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct digest));
}

static size_t cost_of(const struct lru *lru, const struct blob *blob)
{
    return blob_memory(blob) + sizeof(struct cached) + lru->note_size;
}

static struct cached *find(const struct lru *lru, const struct digest *key)
{
    struct cached *const *node = tfind(key, &lru->tree, compare_keys);
    return node ? *node : NULL;
}

static void forget(struct lru *lru, struct cached *entry)
{
    tdelete(entry, &lru->tree, compare_keys);
    TAILQ_REMOVE(&lru->by_use, entry, by_use);
    lru->usage.bytes -= cost_of(lru, entry->blob);
    lru->usage.entries--;
    blob_release(entry->blob);
    free(entry);
}

static void shrink(struct lru *lru, size_t most_bytes)
{
    for (struct cached *entry = TAILQ_FIRST(&lru->by_use), *next;
         entry && (lru->usage.bytes > most_bytes || lru->usage.entries >= MOST_ENTRIES); entry = next) {
        next = TAILQ_NEXT(entry, by_use);
        forget(lru, entry);
    }
}

static void forget_all(void *lru)
{
    shrink(lru, 0);
}

struct lru *lru_new(struct arena *arena, size_t most_bytes, size_t note_size)
{
    struct lru *lru = ARENA_NEW(arena, struct lru);
    *lru =
        (struct lru){ .lock = PTHREAD_MUTEX_INITIALIZER, .most_bytes = most_bytes, .note_size = note_size };
    TAILQ_INIT(&lru->by_use);
    arena_defer(arena, forget_all, lru);
    return lru;
}

struct blob *lru_get(struct lru *lru, const struct digest *key, void *note)
{
    pthread_mutex_lock(&lru->lock);
    struct cached *entry = find(lru, key);
    struct blob *blob = entry ? blob_retain(entry->blob) : NULL;
    if (entry) {
        TAILQ_REMOVE(&lru->by_use, entry, by_use);
        TAILQ_INSERT_TAIL(&lru->by_use, entry, by_use);
        memcpy(note, entry->note, lru->note_size);
    }
    pthread_mutex_unlock(&lru->lock);
    return blob;
}

void lru_put(struct lru *lru, const struct digest *key, struct blob *blob, const void *note)
{
    size_t cost = cost_of(lru, blob);
    pthread_mutex_lock(&lru->lock);
    struct cached *entry = find(lru, key);
    if (entry)
        forget(lru, entry);
    if (cost <= lru->most_bytes) {
        shrink(lru, lru->most_bytes - cost);
        entry = arena_require(malloc(sizeof *entry + lru->note_size));
        entry->key = *key;
        entry->blob = blob_retain(blob);
        memcpy(entry->note, note, lru->note_size);
        arena_require(tsearch(entry, &lru->tree, compare_keys));
        TAILQ_INSERT_TAIL(&lru->by_use, entry, by_use);
        lru->usage.bytes += cost;
        lru->usage.entries++;
    }
    pthread_mutex_unlock(&lru->lock);
}

struct lru_usage lru_usage(struct lru *lru)
{
    pthread_mutex_lock(&lru->lock);
    struct lru_usage usage = lru->usage;
    pthread_mutex_unlock(&lru->lock);
    return usage;
}
