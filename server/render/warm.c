#include "render/warm.h"

#include "base/asset.h"
#include "base/descriptor.h"
#include "base/memfile.h"
#include "render/render.h"

static bool draw_once(struct render_host *host, const char *effect, int result_file, struct error *error)
{
    struct arena *arena = arena_new();
    struct order order = {
        .limits = { .max_side = 128,
                    .max_frames = 1,
                    .max_source_pixels = 1e9,
                    .max_pixels = 1e9,
                    .max_result = SIZE_MAX },
        .request = bytes_of_text(arena_printf(
            arena, "{\"source\": \"part:0\", \"width\": 96, \"height\": 96, \"at\": 0.5, \"effect\": %s}",
            effect)),
    };
    for (int slot = 0; slot < BINDING_MOST_PICTURES; slot++)
        order.pictures[slot] = asset_find("api/samples/sprite.png")->content;
    struct render *render = render_open(arena, host, &order, error);
    bool ok = render && render_alone(render, result_file, error);
    arena_free(arena);
    return ok;
}

bool warm_up(struct render_host *host, struct error *error)
{
    int result_file = memfile_new(error);
    bool ok = result_file >= 0;
    for (const struct schema *const *schema = effect_schemas; *schema; schema++)
        for (const char *const *effect = effect_of(*schema)->warm_ups; ok && effect && *effect; effect++)
            ok = draw_once(host, *effect, result_file, error);
    descriptor_close(&result_file);
    gl_release_compilers();
    return ok;
}
