#include "base/rope.h"

#include <unistd.h>

/* Bytes. Less is copied sooner than it is sent as a run of its own. */
enum { LEAST_SPLICE = 16 * 1024 };

struct rope rope_of(const struct bytes *bytes)
{
    return (struct rope){ bytes, 1, bytes->size };
}

struct rope rope_cut(struct arena *arena, struct rope rope, size_t first, size_t end)
{
    struct bytes *runs = ARENA_ARRAY(arena, struct bytes, rope.count);
    struct rope cut = { runs, 0, end - first };
    size_t start = 0;
    for (int i = 0; i < rope.count; start += rope.runs[i++].size) {
        size_t from = GREATER(first, start), to = LESSER(end, start + rope.runs[i].size);
        if (from < to)
            runs[cut.count++] = (struct bytes){ rope.runs[i].data + (from - start), to - from };
    }
    return cut;
}

struct bytes rope_flatten(struct arena *arena, struct rope rope)
{
    if (rope.count == 1)
        return rope.runs[0];
    struct buffer *whole = buffer_new(arena);
    buffer_reserve(whole, rope.size);
    for (int i = 0; i < rope.count; i++)
        buffer_append(whole, rope.runs[i].data, rope.runs[i].size);
    return buffer_bytes(whole);
}

void splicer_write(struct splicer *splicer, FILE *out, struct excerpt part)
{
    uint8_t copy[LEAST_SPLICE];
    if (part.data)
        fwrite(part.data, 1, part.size, out);
    else if (part.size >= LEAST_SPLICE)
        buffer_append(splicer->splices, &(struct splice){ (size_t)ftell(out), part.offset, part.size },
                      sizeof(struct splice));
    else if (pread(splicer->source, copy, part.size, (off_t)part.offset) == (ssize_t)part.size)
        fwrite(copy, 1, part.size, out);
    else
        splicer->failed = true;
}

bool rope_splice(struct bytes written, struct bytes source, const struct splice *splices, int count,
                 struct bytes *runs, struct rope *rope)
{
    *rope = (struct rope){ runs, 2 * count + 1, written.size };
    size_t at = 0;
    for (int i = 0; i < count; at = splices[i++].at) {
        struct splice splice = splices[i];
        if (splice.at < at || splice.at > written.size || splice.from > source.size ||
            splice.size > source.size - splice.from)
            return false;
        *runs++ = (struct bytes){ written.data + at, splice.at - at };
        *runs++ = (struct bytes){ source.data + splice.from, splice.size };
        rope->size += splice.size;
    }
    *runs = bytes_after(written, at);
    return true;
}
