#include "http/routes.h"

#include "base/text.h"
#include "http/guard.h"

#include <string.h>

struct route {
    const char *method;  /* GET also serves HEAD */
    const char *pattern; /* one * may stand for a segment of the path */
    bool (*answer)(struct exchange *exchange);
    bool starts_work; /* refused while the server drains */
};

static const struct route routes[] = {
    { "GET", "/v1/render", route_render, true },
    { "POST", "/v1/render", route_render, true },
    { "POST", "/v1/validate", route_validate, false },
    { "GET", "/v1/effects", route_effects, false },
    { "POST", "/v1/jobs", route_submit_job, true },
    { "GET", "/v1/jobs/*", route_get_job, false },
    { "DELETE", "/v1/jobs/*", route_delete_job, false },
    { "GET", "/v1/jobs/*/result", route_job_result, false },
    { "GET", "/health", route_health, false },
    { "GET", "/metrics", route_metrics, false },
    { "GET", "/openapi.json", route_openapi, false },
    { "GET", "/", route_playground, false },
    { "GET", "/playground/*", route_playground, false },
};

/* What the pattern's * stands for, which is empty if it has none; NULL if the path does not match. */
static const char *match(struct arena *arena, const char *pattern, const char *path)
{
    size_t fixed = strcspn(pattern, "*");
    if (!pattern[fixed])
        return strcmp(pattern, path) == 0 ? "" : NULL;
    size_t length = strncmp(pattern, path, fixed) == 0 ? strcspn(path + fixed, "/") : 0;
    return length && strcmp(pattern + fixed + 1, path + fixed + length) == 0
               ? arena_text(arena, path + fixed, length)
               : NULL;
}

static bool is_preflight(const struct exchange *exchange)
{
    return strcmp(exchange->method, "OPTIONS") == 0;
}

/* Leaves a route with the right path in the exchange even if none has the right method. */
static bool find_route(struct exchange *exchange)
{
    const char *method = exchange_only_reads(exchange) ? "GET" : exchange->method;
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        const char *argument = match(exchange->arena, route->pattern, exchange->path);
        if (!argument)
            continue;
        exchange->route = route;
        exchange->argument = argument;
        if (strcmp(route->method, method) == 0)
            return true;
    }
    return false;
}

bool routes_admit(struct exchange *exchange)
{
    struct error *error = &exchange->error;
    bool found = find_route(exchange);
    if (exchange->route && is_preflight(exchange))
        return true;
    bool guarded = text_starts_with(exchange->path, "/v1/") || strcmp(exchange->path, "/metrics") == 0;
    if (guarded && !guard_admit(exchange))
        return false;
    if (!exchange->route)
        return error_set(error, ERROR_NOT_FOUND,
                         "There is nothing at %.100s. /openapi.json lists the routes.", exchange->path);
    if (!found)
        return error_set(error, ERROR_METHOD_NOT_ALLOWED, "%s takes %s, not %.20s.", exchange->route->pattern,
                         routes_allowed_methods(exchange), exchange->method);
    return !(exchange->route->starts_work && exchange->server->draining) ||
           error_set(error, ERROR_DRAINING, "This instance is shutting down. Try again, or try another.");
}

void routes_answer(struct exchange *exchange)
{
    /* A step that failed and was recovered from may have left an error behind. */
    if (is_preflight(exchange) ? guard_answer_preflight(exchange) : exchange->route->answer(exchange))
        exchange->error.code = ERROR_NONE;
}

const char *routes_pattern(const struct exchange *exchange)
{
    return exchange->route ? exchange->route->pattern : "other";
}

const char *routes_allowed_methods(const struct exchange *exchange)
{
    struct buffer *methods = buffer_new(exchange->arena);
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++)
        if (strcmp(route->pattern, routes_pattern(exchange)) == 0)
            buffer_printf(methods, "%s, %s", route->method,
                          strcmp(route->method, "GET") == 0 ? "HEAD, " : "");
    buffer_printf(methods, "OPTIONS");
    return buffer_text(methods);
}
