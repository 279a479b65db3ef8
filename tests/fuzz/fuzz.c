#include "fuzz.h"

#include "base/text.h"
#include "render/request.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    fuzz_expect(setlocale(LC_CTYPE, "C.UTF-8"), "the C.UTF-8 locale exists");
    return 0;
}

void fuzz_expect(bool holds, const char *expectation)
{
    if (holds)
        return;
    fprintf(stderr, "Expected: %s\n", expectation);
    abort();
}

void fuzz_expect_refusal(const struct error *error)
{
    int status = error_kind(error->code)->status;
    fuzz_expect(status >= 400 && status < 500 && *error->detail, "a refusal has a 4xx code and a detail");
    fuzz_expect(text_is_utf8(error->detail) && text_is_utf8(error->pointer), "a refusal is UTF-8");
}

static void expect_same_again(struct arena *arena, const char *resolved)
{
    struct error error = { 0 };
    const cJSON *body = json_parse_resolved(arena, bytes_of_text(resolved), &error);
    const struct binding *again =
        body ? bind_request(arena, &request_schema, (struct bind_input){ .body = body }, &error) : NULL;
    const char *outcome = again ? json_print(arena, again->resolved) : error.detail;
    if (strcmp(outcome, resolved) != 0)
        fuzz_expect(false, arena_printf(arena, "%s\nbinds to itself, not to\n%s", resolved, outcome));
}

void fuzz_bind(struct arena *arena, struct bind_input input)
{
    struct error error = { 0 };
    const struct binding *binding = bind_request(arena, &request_schema, input, &error);
    if (!binding) {
        fuzz_expect_refusal(&error);
        return;
    }
    const char *resolved = json_print(arena, binding->resolved);
    fuzz_expect(text_is_utf8(resolved), "a resolved request is UTF-8");
    expect_same_again(arena, resolved);
    if (binding->picture_count)
        expect_same_again(arena, binding_print_renamed(arena, binding, NULL));
}
