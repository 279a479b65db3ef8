/* Memory and other resources that end together, such as those of one request. Not thread-safe. */
#pragma once

#include "base/macros.h"

#include <stddef.h>

struct arena;

struct arena *arena_new(void);

/* Runs the cleanups and frees the memory, newest first. Accepts NULL. */
void arena_free(struct arena *arena);

/* Zeroed memory, aligned for any vector type. Aborts when memory runs out. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull, malloc));

/* For sizes that a user's input decides: NULL when memory runs out. */
void *arena_try_alloc(struct arena *arena, size_t size) __attribute__((malloc));

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* Calls cleanup(resource) when the arena is freed. Memory allocated earlier is still valid then. */
void arena_defer(struct arena *arena, void (*cleanup)(void *), void *resource);

/* The first `length` bytes of `text`, terminated. */
char *arena_text(struct arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));

char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));

/* Passes on what an allocator returned, and aborts if that is NULL. */
void *arena_require(void *memory) __attribute__((returns_nonnull));
