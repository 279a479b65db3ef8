/* A request as JSON text. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct error error = { 0 };
    const cJSON *body = json_parse(arena, (struct bytes){ data, size }, &error);
    if (body)
        fuzz_bind(arena, (struct bind_input){ .body = body });
    else
        fuzz_expect_refusal(&error);
    arena_free(arena);
    return 0;
}
