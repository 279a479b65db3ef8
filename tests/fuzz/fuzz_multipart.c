/* A Content-Type on the first line, and then the body. */
#include "fuzz.h"

#include "http/multipart.h"

#include <string.h>

static void expect_parts_in_order(const struct part *parts, int count, struct bytes body)
{
    const uint8_t *taken = body.data;
    for (const struct part *part = parts; part < parts + count; part++) {
        fuzz_expect(part->name && part->content.data > taken && part->content.size <= body.size,
                    "a part has a name, and follows the one before");
        taken = part->content.data + part->content.size;
    }
    fuzz_expect(taken <= body.data + body.size, "the parts lie inside the body");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *line_end = memchr(data, '\n', size);
    if (!line_end)
        return 0;
    size_t line_length = (size_t)(line_end - data);
    struct bytes body = { line_end + 1, size - line_length - 1 };
    struct arena *arena = arena_new();
    struct error error = { 0 };
    struct part parts[MULTIPART_MOST_PARTS];
    int count =
        multipart_split(arena, arena_text(arena, (const char *)data, line_length), body, parts, &error);
    if (count >= 0)
        expect_parts_in_order(parts, count, body);
    else
        fuzz_expect_refusal(&error);
    arena_free(arena);
    return 0;
}
