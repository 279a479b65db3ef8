/* The routes that tell about the server, and the playground's files. */
#include "base/asset.h"
#include "describe/describe.h"
#include "http/metrics.h"
#include "http/reply.h"
#include "http/results.h"
#include "http/routes.h"

#include <string.h>

/* Content that changes only with the build or the machine: clients keep it, and ask whether it is current. */
static bool reply_unchanging(struct exchange *exchange, const char *media_type, struct bytes content)
{
    struct digest digest = digest_of_parts(&content, 1);
    struct freshness_headers freshness = { digest_text(exchange->arena, &digest, REPLY_TAG_BYTES), 0 };
    if (!reply_not_modified(exchange, freshness)) {
        reply_bytes(exchange, MHD_HTTP_OK, media_type, content);
        reply_freshness(exchange, freshness);
    }
    return true;
}

bool route_effects(struct exchange *exchange)
{
    return reply_unchanging(exchange, "application/json", bytes_of_text(describe_catalogue(exchange->arena)));
}

bool route_openapi(struct exchange *exchange)
{
    return reply_unchanging(exchange, "application/json", bytes_of_text(describe_openapi(exchange->arena)));
}

static const char *media_type_of(const char *file_name)
{
    static const char *const types[][2] = {
        { ".html", "text/html; charset=utf-8" },
        { ".css", "text/css; charset=utf-8" },
        { ".js", "text/javascript; charset=utf-8" },
        { ".svg", "image/svg+xml" },
    };
    const char *extension = strrchr(file_name, '.');
    for (int i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

bool route_playground(struct exchange *exchange)
{
    const char *name = *exchange->argument ? exchange->argument : "index.html";
    const struct asset *asset = asset_find(arena_printf(exchange->arena, "api/playground/%s", name));
    if (!asset)
        return error_set(&exchange->error, ERROR_NOT_FOUND, "The playground has no file %.100s.", name);
    reply_unchanging(exchange, media_type_of(name), asset->content);
    reply_header(
        exchange, "Content-Security-Policy",
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; frame-ancestors 'none'");
    return true;
}

bool route_health(struct exchange *exchange)
{
    const struct server *server = exchange->server;
    struct pool_status pool = pool_status(server->services.pool);
    const char *trouble = server->draining ? "draining"
                          : !server->ready ? "starting"
                          : !pool.ready    ? "stuck"
                                           : NULL;
    cJSON *health = json_own(exchange->arena, cJSON_CreateObject());
    cJSON_AddStringToObject(health, "status", trouble ? trouble : "ok");
    cJSON_AddStringToObject(health, "version", FXD_VERSION);
    cJSON_AddStringToObject(health, "renderer", pool.renderer);
    cJSON_AddNumberToObject(health, "workers", pool.ready);
    reply_json(exchange, trouble ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK, health);
    return true;
}

bool route_metrics(struct exchange *exchange)
{
    struct server *server = exchange->server;
    struct pool_status pool = pool_status(server->services.pool);
    const struct jobs *jobs = server->services.jobs;
    struct results_status cache = results_status(server->results);
    const struct {
        const char *name, *help;
        double value;
    } values[] = {
        { "fxd_queue_length", "Renders that no worker has started.", pool.queued },
        { "fxd_held_bytes", "Requests, their pictures and unsent results in memory.",
          server->allowance.held },
        { "fxd_workers", "Workers that there should be.", server->services.workers },
        { "fxd_workers_ready", "Workers that are warm and answering.", pool.ready },
        { "fxd_workers_busy", "Workers that are rendering.", pool.busy },
        { "fxd_worker_crashes_total", "Workers that died, or were killed for not answering.", pool.crashes },
        { "fxd_workers_recycled_total", "Workers that were replaced because they had grown.", pool.recycled },
        { "fxd_cache_hits_total", "Results that came from the cache or from another request's render.",
          cache.hits },
        { "fxd_cache_misses_total", "Results that had to be rendered.", cache.misses },
        { "fxd_cache_bytes", "Size of the result cache.", cache.usage.bytes },
        { "fxd_cache_entries", "Results in the cache.", cache.usage.entries },
        { "fxd_jobs_done_total", "Jobs that this instance rendered.", jobs_ended(jobs, JOB_DONE) },
        { "fxd_jobs_failed_total", "Jobs that failed on this instance.", jobs_ended(jobs, JOB_FAILED) },
        { "fxd_jobs_cancelled_total", "Jobs that were cancelled through this instance.",
          jobs_ended(jobs, JOB_CANCELLED) },
    };
    struct buffer *out = buffer_new(exchange->arena);
    metrics_print(server->metrics, out);
    for (int i = 0; i < COUNT_OF(values); i++)
        metrics_print_value(out, values[i].name, values[i].help, values[i].value);
    reply_bytes(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", buffer_bytes(out));
    reply_header(exchange, "Cache-Control", "no-store");
    return true;
}
