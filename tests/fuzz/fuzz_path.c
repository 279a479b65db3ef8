/* SVG path data. */
#include "fuzz.h"

#include "curve/path.h"

#include <math.h>

static void expect_finite(const struct buffer *cubics)
{
    const struct cubic *all = (const struct cubic *)cubics->data;
    for (size_t i = 0; i < cubics->size / sizeof *all; i++)
        for (int j = 0; j < COUNT_OF(all[i].points); j++)
            fuzz_expect(isfinite(all[i].points[j].x) && isfinite(all[i].points[j].y),
                        "every point is finite");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct error error = { 0 };
    struct buffer *cubics = buffer_new(arena);
    if (path_parse(arena_text(arena, (const char *)data, size), cubics, &error))
        expect_finite(cubics);
    else
        fuzz_expect_refusal(&error);
    arena_free(arena);
    return 0;
}
