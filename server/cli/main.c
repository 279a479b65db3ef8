#include "base/blob.h"
#include "base/file.h"
#include "base/memfile.h"
#include "fetch/local.h"
#include "param/dotted.h"
#include "render/render.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool run(struct arena *arena, int count, char **arguments, struct error *error)
{
    cJSON *pairs = json_own(arena, cJSON_CreateObject());
    struct bind_input input = { .pairs = pairs, .plain_paths = true };
    const char *output = "-";
    for (int i = 2; i < count; i++) {
        char *equals = strchr(arguments[i], '=');
        struct bytes text;
        if (strcmp(arguments[i], "-o") == 0 && i + 1 < count) {
            output = arguments[++i];
        } else if (equals) {
            *equals = '\0';
            if (!dotted_set(pairs, arguments[i], equals + 1, error))
                return false;
        } else if (strstr(arguments[i], ".json")) {
            if (!file_read(arena, arguments[i], SIZE_MAX, &text, error) ||
                !(input.body = json_parse(arena, text, error)))
                return false;
        } else {
            cJSON_AddStringToObject(pairs, "source", arguments[i]);
        }
    }
    if (!cJSON_GetObjectItem(pairs, "format") && strrchr(output, '.'))
        cJSON_AddStringToObject(pairs, "format", strrchr(output, '.') + 1);
    struct binding *binding = bind_request(arena, &request_schema, input, error);
    if (!binding)
        return false;
    struct order order = { .limits = { 4096, 1200, 120e6, 2500e6, 256 << 20, true },
                           .request = bytes_of_text(binding_print_canonical(arena, binding)) };
    struct local_sources sources = { .plain_paths = true, .most_bytes = SIZE_MAX };
    for (int i = 0; i < binding->picture_count; i++)
        if (!local_picture(arena, binding->pictures[i].name, &sources, &order.pictures[i], error))
            return false;
    struct render_host *host = ARENA_NEW(arena, struct render_host);
    host->arena = arena;
    struct render *render = render_open(arena, host, &order, error);
    int result = memfile_new(error);
    struct bytes bytes;
    if (!render || !render_alone(render, result, error) || !blob_map_into(arena, result, &bytes, error))
        return false;
    double seconds[PHASE_COUNT] = { 0 };
    render_collect_times(render, seconds);
    for (int phase = PHASE_DECODE; phase < PHASE_COUNT; phase++)
        fprintf(stderr, "%s %.1f ms, ", phase_name(phase), seconds[phase] * 1000);
    fprintf(stderr, "%zu bytes %s\n", bytes.size, render_facts(render).adjustments.text);
    return file_write(output, bytes, error);
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    struct arena *arena = arena_new();
    struct error error = { 0 };
    bool ok = run(arena, count, arguments, &error);
    if (!ok)
        fprintf(stderr, "fxd: %s (%s)\n", error.detail, error.pointer);
    arena_free(arena);
    return !ok;
}
