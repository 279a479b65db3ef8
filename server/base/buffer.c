#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void free_contents(void *buffer)
{
    buffer_free(buffer);
}

struct buffer *buffer_new(struct arena *arena)
{
    struct buffer *buffer = ARENA_NEW(arena, struct buffer);
    arena_defer(arena, free_contents, buffer);
    return buffer;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}

uint8_t *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (!buffer->data || extra > buffer->capacity - buffer->size) {
        buffer->capacity = GREATER(buffer->size + extra, buffer->capacity + buffer->capacity / 2 + 256);
        buffer->data = arena_require(realloc(buffer->data, buffer->capacity));
    }
    return buffer->data + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_append(buffer, arena_require(length < 0 ? NULL : text), (size_t)length);
    free(text);
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return (const char *)buffer->data;
}

struct bytes bytes_of_text(const char *text)
{
    return (struct bytes){ (const uint8_t *)text, strlen(text) };
}

bool bytes_start_with(struct bytes bytes, const char *prefix)
{
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}
