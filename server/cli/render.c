/* fxd render */
#include "base/descriptor.h"
#include "base/file.h"
#include "base/memfile.h"
#include "cli/commands.h"
#include "fetch/gather.h"
#include "param/dotted.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Width x height x frames from which starting a worker for each CPU pays for itself. */
static const double POOLED_PIXELS = 4e6;

struct spelling {
    cJSON *pairs;
    const cJSON *body;
    struct part source; /* no name unless a file was given */
};

static bool is_pair(const char *word)
{
    size_t key_length = strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    return key_length > 0 && word[key_length] == '=' && access(word, F_OK) != 0;
}

/* A file is a request or a picture by its content, as a POST body is. */
static bool read_input(struct arena *arena, struct spelling *spelling, const char *word, struct error *error)
{
    struct bytes content;
    if (strchr(word, ':') && access(word, F_OK) != 0)
        return cJSON_AddStringToObject(spelling->pairs, "source", word);
    if (!file_read(arena, word, &content, error))
        return false;
    if (!json_looks_likely(content)) {
        spelling->source = (struct part){ "source", content, true };
        return cJSON_AddStringToObject(spelling->pairs, "source", "part:source");
    }
    if (spelling->body)
        return error_set(error, ERROR_MALFORMED_REQUEST, "%.200s is a second request; give one.", word);
    spelling->body = json_parse(arena, content, error);
    return spelling->body;
}

static bool read_words(struct arena *arena, struct words words, struct spelling *spelling,
                       struct error *error)
{
    spelling->pairs = json_own(arena, cJSON_CreateObject());
    for (int i = 0; i < words.count; i++) {
        const char *word = words.list[i];
        size_t key_length = strcspn(word, "=");
        if (is_pair(word) ? !dotted_set(spelling->pairs, arena_text(arena, word, key_length),
                                        word + key_length + 1, error)
                          : !read_input(arena, spelling, word, error))
            return false;
    }
    return true;
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : NULL;
}

static bool suits(const struct choice *format, const char *extension)
{
    return strcasecmp(format->name, extension) == 0 ||
           strcasecmp(encoder_for(format->value)->extension, extension) == 0;
}

static const struct choice *format_for(const char *extension)
{
    for (const struct choice *format = format_choices; extension && format->name; format++)
        if (strcasecmp(format->name, extension) == 0)
            return format;
    return NULL;
}

static bool asks_for(const struct spelling *spelling, const char *key)
{
    const cJSON *pair = cJSON_GetObjectItemCaseSensitive(spelling->pairs, key);
    const cJSON *value = pair ? pair : cJSON_GetObjectItemCaseSensitive(spelling->body, key);
    return value && !cJSON_IsNull(value);
}

static struct binding *bind_spelling(struct arena *arena, const struct spelling *spelling,
                                     struct error *error)
{
    return bind_request(arena, &request_schema, (struct bind_input){ spelling->pairs, spelling->body, true },
                        error);
}

/* The output's extension picks the format, unless the request picks one that the extension suits (.png for
 * APNG). */
static struct binding *bind_for_output(struct arena *arena, struct spelling *spelling, const char *output,
                                       struct error *error)
{
    const char *extension = extension_of(output);
    const struct choice *by_name = format_for(extension);
    if (asks_for(spelling, "format") || asks_for(spelling, "target")) {
        struct binding *binding = bind_spelling(arena, spelling, error);
        if (!binding)
            return NULL;
        const struct choice *asked =
            choice_valued(format_choices, (int)((struct request *)binding->fields)->format);
        if (!by_name || suits(asked, by_name->name) || (int)asked->value == by_name->value)
            return binding;
        if (cJSON_HasObjectItem(spelling->pairs, "format") || asks_for(spelling, "target")) {
            error_record(error, ERROR_INVALID_VALUE, "", "The request makes %s, but the output is named .%s.",
                         asked->name, extension);
            return NULL;
        }
    }
    if (extension && !by_name) {
        error_record(error, ERROR_INVALID_VALUE, "",
                     "No format has the extension .%.20s. Add format=png, or another.", extension);
        return NULL;
    }
    if (by_name)
        cJSON_AddStringToObject(spelling->pairs, "format", by_name->name);
    return bind_spelling(arena, spelling, error);
}

static void show_progress(double share)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\rRendering %3.0f%%", share * 100);
}

static bool pause_to_show_progress(struct render_host *host, struct pause *pause)
{
    (void)host;
    show_progress(pause->share);
    return true;
}

static bool is_worth_a_pool(const struct request *request, const struct settings *settings)
{
    enum { USUAL_SIDE = 512 };
    double side = request->width || request->height ? GREATER(request->width, request->height) : USUAL_SIDE;
    return settings->pool.workers > 1 && pool_priority_of(request) == PRIORITY_ANIMATION &&
           request_effect(request)->draw &&
           side * side * timeline_frame_count(request, request->fps) >= POOLED_PIXELS;
}

static bool pool_is_alive(void *pool, double progress)
{
    show_progress(progress);
    return pool_startup_holds(pool, &(struct error){ 0 });
}

static struct blob *render_pooled(struct arena *arena, const struct order *order,
                                  const struct settings *settings, struct render_facts *facts,
                                  struct error *error)
{
    struct pool *pool = pool_start(arena, &settings->pool, error);
    if (!pool)
        return NULL;
    struct rendered rendered;
    struct patience patience = { INFINITY, pool_is_alive, pool };
    struct blob *file = pool_render(pool, order, PRIORITY_JOB, &patience, &rendered, error);
    if (!file)
        pool_startup_holds(pool, error);
    *facts = rendered.facts;
    return file;
}

static struct blob *render_here(struct arena *arena, const struct order *order,
                                const struct settings *settings, struct render_facts *facts,
                                struct error *error)
{
    struct render_host *host = ARENA_NEW(arena, struct render_host);
    *host = (struct render_host){ .arena = arena,
                                  .device = settings->pool.device,
                                  .pause = pause_to_show_progress };
    struct render *render = render_open(arena, host, order, error);
    int result = render ? memfile_new(error) : -1;
    struct blob *file = result >= 0 && render_alone(render, result, error) ? blob_map(result, error) : NULL;
    descriptor_close(&result);
    if (file)
        *facts = render_facts(render);
    return file;
}

static bool gather(struct arena *arena, struct settings *settings, const struct spelling *spelling,
                   const struct binding *binding, struct order *order, struct error *error)
{
    settings->remote.any_address = true;
    struct gathering gathering = {
        .local = { &spelling->source, spelling->source.name != NULL, settings->server.file_root, true,
                   settings->server.max_body },
        .remote = remote_new(arena, &settings->remote, error),
        .patience = &(struct patience){ .deadline = INFINITY },
    };
    return gathering.remote && gather_pictures(arena, binding, &gathering, order->pictures, error);
}

static const char *choose_output(struct words *words, struct error *error)
{
    const char *output = words_take_option(words, "-o");
    output = output ? output : words_take_option(words, "--output");
    if (!output && isatty(STDOUT_FILENO)) {
        error_record(error, ERROR_MALFORMED_REQUEST, "", "Name the output file with -o, such as -o out.png.");
        return NULL;
    }
    return output ? output : "-";
}

bool command_render(struct arena *arena, struct words words, struct error *error)
{
    struct spelling spelling = { 0 };
    const char *output = choose_output(&words, error);
    struct settings *settings = output ? settings_read(arena, &words, error) : NULL;
    if (!settings || !read_words(arena, words, &spelling, error))
        return false;
    struct binding *binding = bind_for_output(arena, &spelling, output, error);
    struct order order = { .limits = settings->jobs.limits };
    if (!binding || !request_admit(binding->fields, &order.limits, error) ||
        !gather(arena, settings, &spelling, binding, &order, error))
        return false;
    order.request = binding_print_canonical(arena, binding);

    struct render_facts facts;
    struct blob *file = (is_worth_a_pool(binding->fields, settings) ? render_pooled : render_here)(
        arena, &order, settings, &facts, error);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    if (!file)
        return false;
    arena_defer(arena, blob_release, file);
    if (*facts.adjustments.text)
        fprintf(stderr, "fxd: adjusted %s\n", facts.adjustments.text);
    return file_write(output, blob_rope(file), error);
}
