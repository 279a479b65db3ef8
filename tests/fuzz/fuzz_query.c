/* A decoded query, key=value&key=value. A second line, if it is JSON, is the body that the query overrides.
 */
#include "fuzz.h"

#include "param/dotted.h"

#include <string.h>

static bool read_pairs(cJSON *pairs, char *query, struct error *error)
{
    for (char *value; (value = strsep(&query, "&"));) {
        const char *key = strsep(&value, "=");
        if (!dotted_set(pairs, key, value ? value : "", error))
            return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct error error = { 0 };
    char *rest = arena_text(arena, (const char *)data, size), *query = strsep(&rest, "\n");
    const cJSON *body = rest ? json_parse(arena, bytes_of_text(rest), &(struct error){ 0 }) : NULL;
    cJSON *pairs = json_own(arena, cJSON_CreateObject());
    if (read_pairs(pairs, query, &error))
        fuzz_bind(arena, (struct bind_input){ .pairs = pairs, .body = body });
    else
        fuzz_expect_refusal(&error);
    arena_free(arena);
    return 0;
}
