/* Borrowed and growing runs of bytes. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Someone else's bytes. */
struct bytes {
    const uint8_t *data;
    size_t size;
};

#define BYTES_OF(object) ((struct bytes){ (const uint8_t *)&(object), sizeof(object) })

/* Zero-initialise, then call buffer_free; or take one from buffer_new. Growth aborts when memory runs out. */
struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

/* An empty buffer that is freed with the arena. */
struct buffer *buffer_new(struct arena *arena) __attribute__((returns_nonnull));
void buffer_free(struct buffer *buffer);

/* Room for `extra` bytes after the end. The caller writes there and adds what it wrote to `size`. */
uint8_t *buffer_reserve(struct buffer *buffer, size_t extra) __attribute__((returns_nonnull));

void buffer_append(struct buffer *buffer, const void *data, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The contents with a NUL after them, which `size` does not count. Valid until the next change. */
const char *buffer_text(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){ buffer->data, buffer->size };
}

/* What follows the first `count` bytes, which must be there. */
static inline struct bytes bytes_after(struct bytes bytes, size_t count)
{
    return (struct bytes){ bytes.data + count, bytes.size - count };
}

struct bytes bytes_of_text(const char *text);
bool bytes_start_with(struct bytes bytes, const char *prefix);
