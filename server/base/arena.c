#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* Every allocation is its own calloc, with this in front, so that AddressSanitizer sees each one. */
struct entry {
    struct entry *older;
    void (*cleanup)(void *);
    void *resource;
};

struct arena {
    struct entry *newest;
};

void *arena_require(void *memory)
{
    if (!memory) {
        fputs("fxd: out of memory\n", stderr);
        abort();
    }
    return memory;
}

struct arena *arena_new(void)
{
    return arena_require(calloc(1, sizeof(struct arena)));
}

void arena_free(struct arena *arena)
{
    while (arena && arena->newest) {
        struct entry *entry = arena->newest;
        arena->newest = entry->older;
        if (entry->cleanup)
            entry->cleanup(entry->resource);
        free(entry);
    }
    free(arena);
}

static struct entry *add_entry(struct arena *arena, size_t extra)
{
    struct entry *entry = calloc(1, sizeof *entry + extra);
    if (entry) {
        entry->older = arena->newest;
        arena->newest = entry;
    }
    return entry;
}

void *arena_try_alloc(struct arena *arena, size_t size)
{
    struct entry *entry = size < PTRDIFF_MAX / 2 ? add_entry(arena, size + ALIGNMENT) : NULL;
    if (!entry)
        return NULL;
    char *start = (char *)(entry + 1);
    return start + (-(uintptr_t)start & (ALIGNMENT - 1));
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return arena_require(arena_try_alloc(arena, size));
}

void arena_defer(struct arena *arena, void (*cleanup)(void *), void *resource)
{
    struct entry *entry = arena_require(add_entry(arena, 0));
    entry->cleanup = cleanup;
    entry->resource = resource;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    arena_defer(arena, free, arena_require(length < 0 ? NULL : text));
    return text;
}
