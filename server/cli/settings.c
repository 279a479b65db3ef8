#include "cli/settings.h"

#include "base/text.h"
#include "describe/describe.h"
#include "pool/cpus.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTING(name, member) NAMED_FIELD(name, struct settings, member)
#define MIB (1024.0 * 1024)
#define TIB (MIB * MIB)

enum { QUEUE_PER_WORKER = 32, LONGEST_TEXT = 65536 };

static const struct choice devices[] = {
    { "auto", GL_DEVICE_AUTO, "A GPU if EGL offers one, or else the CPU.", NULL },
    { "cpu", GL_DEVICE_CPU, "Mesa's software renderer.", NULL },
    { "gpu", GL_DEVICE_GPU, "Fails to start without a GPU.", NULL },
    { 0 },
};

static const struct param setting_params[] = {
    { SETTING("bind", server.bind), RANGE(1, 255), DEFAULT("127.0.0.1"),
      .help = "The address to listen on; 0.0.0.0 or :: for all." },
    { SETTING("port", server.port), RANGE(0, 65535), DEFAULT(8080),
      .help = "The port to listen on; 0 picks a free one. PORT is read too." },
    { SETTING("workers", pool.workers), RANGE(1, 1024),
      .help =
          "Worker processes. By default one for each usable CPU: the lesser of affinity and cgroup quota." },
    { SETTING("device", pool.device), .choices = devices, DEFAULT("auto"), .help = "What draws the frames." },
    { SETTING("queue", pool.queue), RANGE(0, 100000),
      .help = "Requests that may wait for a worker, in total; 32 for each worker by default." },
    { SETTING("timeout", server.timeout), RANGE(0.01, 86400), DEFAULT(30),
      .help = "Seconds for a direct render, fetching and waiting included." },
    { SETTING("client_timeout", server.client_timeout), RANGE(0.1, 3600), DEFAULT(10),
      .help = "Seconds that a client may fall behind a pace of 16 KiB a second, in sending its request or in "
              "reading the reply." },
    { SETTING("max_connections", server.max_connections), RANGE(1, 100000), DEFAULT(1024),
      .help = "Open connections. Each has a thread." },
    { SETTING("max_body", server.max_body), RANGE(1, 1024 * MIB), DEFAULT("32MiB"),
      .help = "Size of a request's body, and of each fetched picture." },
    { SETTING("max_held", server.max_held), RANGE(1, TIB), DEFAULT("256MiB"),
      .help = "Size of all the uploads, fetched pictures and unsent results in memory; beyond it, 429." },
    { SETTING("max_source_pixels", server.limits.max_source_pixels), RANGE(1, 2e9), DEFAULT(120000000),
      .help = "Pixels of a picture that is read." },
    { SETTING("max_side", server.limits.max_side), RANGE(1, 16000), DEFAULT(4096),
      .help = "Pixels along a side of one frame. A whole sheet may reach 16,384." },
    { SETTING("max_frames", server.limits.max_frames), RANGE(1, 100000), DEFAULT(1200),
      .help = "Frames of an animation." },
    { SETTING("max_render_pixels", server.limits.max_pixels), RANGE(1, 1e13), DEFAULT(400000000),
      .help = "Width x height x frames of a direct render." },
    { SETTING("max_job_pixels", jobs.limits.max_pixels), RANGE(1, 1e13), DEFAULT(2500000000),
      .help = "Width x height x frames of a job, and of `fxd render`." },
    { SETTING("max_result", server.limits.max_result), RANGE(1, 2000 * MIB), DEFAULT("256MiB"),
      .help = "Size of a result." },
    { SETTING("worker_memory", pool.worker_memory), RANGE(256 * MIB, TIB), DEFAULT("2GiB"),
      .help = "Memory that one worker may allocate." },
    { SETTING("cache_size", server.cache_size), RANGE(0, TIB), DEFAULT("128MiB"),
      .help = "Size of the result cache; 0 turns it off." },
    { SETTING("ttl", server.ttl), RANGE(0, 31536000), DEFAULT(86400),
      .help = "The most seconds that Cache-Control lets a result be kept." },
    { SETTING("allowed_sources", remote.allowed), RANGE(1, LONGEST_TEXT),
      .help = "Comma-separated URL prefixes that pictures may be fetched from, which may be private, or * "
              "for any "
              "public address. Unset, nothing is fetched." },
    { SETTING("fetch_timeout", remote.timeout), RANGE(0.01, 3600), DEFAULT(10),
      .help = "Seconds to fetch one picture, redirects included." },
    { SETTING("fetch_redirects", remote.most_redirects), RANGE(0, 20), DEFAULT(5),
      .help = "Redirects followed for one picture." },
    { SETTING("fetch_cache_size", remote.cache_size), RANGE(0, TIB), DEFAULT("64MiB"),
      .help = "Size of the cache of fetched pictures; 0 turns it off." },
    { SETTING("file_root", server.file_root), RANGE(1, LONGEST_TEXT),
      .help = "The folder that file: pictures are read from. Unset, they are refused." },
    { SETTING("token", server.token), RANGE(1, LONGEST_TEXT),
      .help = "Closes /v1 and /metrics to callers without `Authorization: Bearer TOKEN`." },
    { SETTING("signing_keys", server.signing_keys), RANGE(1, LONGEST_TEXT),
      .help =
          "Comma-separated keys for signed GET URLs; closes /v1 and /metrics to others. `fxd sign` uses the "
          "first." },
    { SETTING("allow_origin", server.allow_origin), RANGE(1, LONGEST_TEXT),
      .help = "Comma-separated origins whose pages may call the API (CORS), or *. Unset, none may." },
    { SETTING("store", jobs.store), RANGE(1, LONGEST_TEXT),
      .help = "Where jobs are kept: the path of a SQLite file, or "
              "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]. "
              "By default fxd/jobs.db in the XDG state folder." },
    { SETTING("store_size", jobs.store_size), RANGE(1, 1024 * TIB), DEFAULT("4GiB"),
      .help = "Size of the stored jobs and results, beyond which a submission gets 429." },
    { SETTING("job_timeout", jobs.timeout), RANGE(0.01, 86400), DEFAULT(600),
      .help = "Seconds for a job, from when an instance takes it up." },
    { SETTING("job_ttl", jobs.ttl), RANGE(0.1, 31536000), DEFAULT(86400),
      .help = "Seconds that a finished job and its result are kept." },
    { SETTING("allowed_webhooks", jobs.allowed_webhooks), RANGE(1, LONGEST_TEXT),
      .help =
          "Comma-separated URL prefixes that webhooks may go to, which may be private, or * for any public "
          "address. Unset, a job may name none." },
    { SETTING("webhook_secret", jobs.webhook_secret), RANGE(1, LONGEST_TEXT),
      .help = "Signs webhooks: whsec_ and base64, as Standard Webhooks writes a secret, or any other text as "
              "it is." },
};

/* An empty value is usually a variable that a script failed to fill in. For these, "unset" would open the
 * server. */
static const char *const closing_settings[] = { "token", "signing_keys" };

static bool check_settings(const void *fields, struct keyframes *keyframes, struct error *error)
{
    (void)keyframes;
    const struct server_config *server = &((const struct settings *)fields)->server;
    struct stat root;
    if (server->file_root && (stat(server->file_root, &root) != 0 || !S_ISDIR(root.st_mode)))
        return error_at(error, ERROR_INVALID_VALUE, "/file_root", "%.200s is not a folder.",
                        server->file_root);
    return server->max_held >= server->max_body ||
           error_at(error, ERROR_INVALID_VALUE, "/max_held", "It is less than FXD_MAX_BODY, %zu.",
                    server->max_body);
}

const struct schema settings_schema = {
    SCHEMA("settings", struct settings, setting_params),
    .help = "Each setting is a flag and a variable. Sizes are bytes or carry a unit; times are seconds.",
    .check = check_settings,
};

const char *words_take_option(struct words *words, const char *name)
{
    for (int i = 0; i < words->count; i++) {
        const char *rest = text_starts_with(words->list[i], name) ? words->list[i] + strlen(name) : "?";
        int taken = *rest == '=' ? 1 : !*rest && i + 1 < words->count ? 2 : 0;
        if (taken) {
            const char *value = taken == 1 ? rest + 1 : words->list[i + 1];
            words->count -= taken;
            memmove(&words->list[i], &words->list[i + taken],
                    (size_t)(words->count - i) * sizeof *words->list);
            return value;
        }
    }
    return NULL;
}

static bool counts_as_given(const char *name, const char *value)
{
    for (int i = 0; value && i < COUNT_OF(closing_settings); i++)
        if (strcmp(name, closing_settings[i]) == 0)
            return true;
    return value && *value;
}

/* Secrets that are read from files often end in a newline. */
static const char *trimmed(struct arena *arena, const char *value)
{
    size_t length = strlen(value);
    while (length && isspace((unsigned char)value[length - 1]))
        length--;
    return arena_text(arena, value, length);
}

static cJSON *collect(struct arena *arena, struct words *words)
{
    cJSON *given = json_own(arena, cJSON_CreateObject());
    for (const struct param *row = setting_params; row < setting_params + COUNT_OF(setting_params); row++) {
        const char *value = words_take_option(words, describe_flag(arena, row->name));
        value = value ? value : getenv(describe_variable(arena, row->name));
        if (!value && strcmp(row->name, "port") == 0)
            value = getenv("PORT");
        if (counts_as_given(row->name, value))
            cJSON_AddRawToObject(given, row->name, trimmed(arena, value));
    }
    return given;
}

/* The setting whose name, spelt by `spell`, is most like the start of `word`; NULL if none is close. */
static const char *nearest(struct arena *arena, const char *word, const char *prefix,
                           const char *(*spell)(struct arena *, const char *))
{
    struct suggestion suggestion = { .typed = arena_text(arena, word, strcspn(word, "=")) + strlen(prefix) };
    for (int i = 0; i < COUNT_OF(setting_params); i++)
        suggestion_offer(&suggestion, spell(arena, setting_params[i].name) + strlen(prefix));
    return suggestion.best ? suggestion.best - strlen(prefix) : NULL;
}

/* Platforms add FXD_ variables of their own, such as FXD_SERVICE_HOST, so only a near miss is taken for a
 * typo. */
static bool refuse_typos(struct arena *arena, const struct words *words, struct error *error)
{
    for (char **variable = environ; *variable; variable++) {
        int length = (int)strcspn(*variable, "=");
        const char *meant =
            text_starts_with(*variable, "FXD_") ? nearest(arena, *variable, "FXD_", describe_variable) : NULL;
        if (meant && strcmp(meant, arena_text(arena, *variable, (size_t)length)) != 0)
            return error_set(error, ERROR_UNKNOWN_FIELD, "%.*s is not a setting. Did you mean %s?", length,
                             *variable, meant);
    }
    for (int i = 0; i < words->count; i++) {
        const char *word = words->list[i];
        if (!text_starts_with(word, "--"))
            continue;
        const char *meant = nearest(arena, word, "--", describe_flag);
        return error_set(error, ERROR_UNKNOWN_FIELD, "%.*s is not a setting, is repeated or has no value. %s",
                         (int)strcspn(word, "="), word,
                         meant ? arena_printf(arena, "Did you mean %s VALUE?", meant)
                               : "See `fxd help settings`.");
    }
    return true;
}

struct settings *settings_read(struct arena *arena, struct words *words, struct error *error)
{
    const cJSON *given = collect(arena, words);
    if (!refuse_typos(arena, words, error))
        return NULL;
    struct binding *binding =
        bind_request(arena, &settings_schema, (struct bind_input){ .pairs = given }, error);
    if (!binding) {
        const char *name = error->pointer + 1;
        error_record(error, error->code, "", "%s (%s): %s", describe_variable(arena, name),
                     describe_flag(arena, name), error->detail);
        return NULL;
    }
    struct settings *settings = binding->fields;
    if (!settings->pool.workers)
        settings->pool.workers = cpus_usable();
    if (!cJSON_HasObjectItem(given, "queue"))
        settings->pool.queue = QUEUE_PER_WORKER * settings->pool.workers;
    settings->remote.most_bytes = settings->server.max_body;
    settings->jobs.runners = settings->pool.workers;
    struct render_limits job_limits = settings->server.limits;
    job_limits.max_pixels = settings->jobs.limits.max_pixels;
    job_limits.is_job = true;
    settings->jobs.limits = job_limits;
    return settings;
}
