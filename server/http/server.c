/* The life of a request inside libmicrohttpd: headers, body, reply, end. */
#include "base/clock.h"
#include "base/log.h"
#include "http/clients.h"
#include "http/guard.h"
#include "http/listener.h"
#include "http/loans.h"
#include "http/metrics.h"
#include "http/naming.h"
#include "http/reply.h"
#include "http/results.h"
#include "http/routes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Bytes a second. Each byte sent or received at this rate earns its client more time. */
static const double SLOWEST_TRANSFER = 16 * 1024;

/* Seconds between requests on one connection; above the 60 that most load balancers keep theirs. */
static const double KEEP_ALIVE = 75;

/* Bytes. The first holds a request's line and headers. */
enum { CONNECTION_MEMORY = 64 << 10, THREAD_STACK = 1 << 20 };

/* Time is not saved up, or a client could send all but its last byte at once and hold that memory for hours.
 */
static void allow_upload(struct exchange *exchange, double earned)
{
    exchange->upload_cutoff =
        fmin(exchange->upload_cutoff + earned, clock_now() + exchange->server->config.client_timeout);
    clients_set_cutoff(exchange->connection, exchange->upload_cutoff);
}

static void *begin_exchange(void *server, const char *target, struct MHD_Connection *connection)
{
    struct server *self = server;
    struct arena *arena = arena_new();
    struct exchange *exchange = ARENA_NEW(arena, struct exchange);
    *exchange = (struct exchange){
        .arena = arena,
        .server = self,
        .connection = connection,
        .claim = claim_new(arena, &self->allowance),
        .began = clock_now(),
        .target = arena_text(arena, target, strlen(target)),
        .body = buffer_new(arena),
        .expires_in = INFINITY,
    };
    self->exchanges++;
    allow_upload(exchange, INFINITY);
    return exchange;
}

/* A caller's own id is kept if it is plain, so that one id follows a request through several services. */
static const char *choose_id(const struct exchange *exchange)
{
    enum { LONGEST_ID = 64, RANDOM_BYTES = 12 };
    const char *id = exchange_header(exchange, "X-Request-ID");
    size_t length = id ? strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") : 0;
    return length > 0 && length <= LONGEST_ID && !id[length]
               ? arena_text(exchange->arena, id, length)
               : digest_random_name(exchange->arena, RANDOM_BYTES);
}

static enum MHD_Result count_framing(void *count, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind, (void)value;
    *(int *)count += strcasecmp(name, "Content-Length") == 0 || strcasecmp(name, "Transfer-Encoding") == 0;
    return MHD_YES;
}

static bool allow_body(struct exchange *exchange, size_t size)
{
    size_t most = exchange->server->config.max_body;
    return size <= most || error_set(&exchange->error, ERROR_BODY_TOO_LARGE,
                                     "The body is larger than the limit of %zu bytes (FXD_MAX_BODY).", most);
}

static bool accept_headers(struct exchange *exchange)
{
    int framings = 0;
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, count_framing, &framings);
    const char *length = exchange_header(exchange, "Content-Length");
    size_t declared = length ? strtoull(length, NULL, 10) : 0;
    exchange->body_unread = framings > 1 || (framings == 1 && (!length || declared > 0));
    if (framings > 1)
        return error_set(
            &exchange->error, ERROR_MALFORMED_REQUEST,
            "The body's length is given more than once, by Content-Length or Transfer-Encoding.");
    if (!routes_admit(exchange) || !allow_body(exchange, declared))
        return false;
    if (declared)
        buffer_reserve(exchange->body, declared);
    return true;
}

/* No reply can be sent in the middle of a body, so after a refusal the rest is dropped, and earns no time. */
static void take_body(struct exchange *exchange, const char *data, size_t size)
{
    if (exchange->error.code)
        return;
    if (!allow_body(exchange, exchange->body->size + size) ||
        !claim_grow(exchange->claim, size, &exchange->error)) {
        buffer_free(exchange->body);
        return;
    }
    buffer_append(exchange->body, data, size);
    allow_upload(exchange, (double)size / SLOWEST_TRANSFER);
}

/* Without the query, which may hold signatures and credentials, even if a mangled URL has it in its path. */
static const char *logged_path(const struct exchange *exchange)
{
    return exchange->route ? routes_pattern(exchange)
                           : arena_text(exchange->arena, exchange->path, strcspn(exchange->path, "?&="));
}

/* What a client got wrong is quoted back to it alone, since that can be any part of what it sent. */
static const char *logged_detail(const struct exchange *exchange)
{
    bool quotes = exchange->status == MHD_HTTP_BAD_REQUEST || exchange->status == MHD_HTTP_NOT_FOUND;
    return exchange->error.code && !quotes ? exchange->error.detail : "";
}

static void record(const struct exchange *exchange)
{
    double seconds = clock_now() - exchange->began;
    const struct error *error = &exchange->error;
    const struct log_field fields[] = {
        { "id", exchange->id, 0 },
        { "method", exchange->method, 0 },
        { "path", logged_path(exchange), 0 },
        { "status", NULL, exchange->status },
        { "ms", NULL, round(seconds * 1e4) / 10 },
        { "bytes", NULL, (double)exchange->reply_size },
        { "effect", exchange->effect ? exchange->effect : "", 0 },
        { "format", exchange->format ? exchange->format : "", 0 },
        { "cache", exchange->cache ? exchange->cache : "", 0 },
        { "code", error->code ? error_kind(error->code)->name : "", 0 },
        { "pointer", error->code && error->code != ERROR_UNKNOWN_FIELD ? error->pointer : "", 0 },
        { "detail", logged_detail(exchange), 0 },
    };
    log_event(error->code == ERROR_RENDER_FAILED ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, "request", fields,
              COUNT_OF(fields));
    metrics_count_request(exchange->server->metrics, routes_pattern(exchange), exchange->status, error->code,
                          seconds);
}

static enum MHD_Result send_reply(struct exchange *exchange)
{
    if (exchange->error.code)
        reply_problem(exchange);
    reply_header(exchange, "X-Request-ID", "%s", exchange->id);
    reply_header(exchange, "X-Content-Type-Options", "nosniff");
    guard_add_cors_headers(exchange);
    if (exchange->server->draining)
        reply_header(exchange, "Connection", "close");
    record(exchange);
    clients_set_cutoff(exchange->connection, clock_now() + exchange->server->config.client_timeout +
                                                 (double)exchange->reply_size / SLOWEST_TRANSFER);
    /* A reader that stops altogether is not given the time that its whole reply would have earned. */
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)KEEP_ALIVE);
    return MHD_queue_response(exchange->connection, (unsigned)exchange->status, exchange->response);
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data, size_t *size,
                              void **context)
{
    (void)server, (void)version;
    struct exchange *exchange = *context;
    if (exchange->response)
        return MHD_NO;
    if (!exchange->method) {
        exchange->method = method;
        exchange->path = path;
        exchange->id = choose_id(exchange);
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
        /* A reply at this point closes the connection, so it is sent now only to spare a refused upload. */
        return accept_headers(exchange) || !exchange->body_unread ? MHD_YES : send_reply(exchange);
    }
    if (*size) {
        take_body(exchange, data, *size);
        *size = 0;
        return MHD_YES;
    }
    exchange->body_unread = false;
    clients_set_cutoff(connection, INFINITY);
    if (!exchange->error.code)
        routes_answer(exchange);
    return send_reply(exchange);
}

static void end_exchange(void *server, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode how)
{
    struct server *self = server;
    struct exchange *exchange = *context;
    if (!exchange)
        return;
    if (exchange->body_unread && exchange->response && how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        clients_linger(exchange_socket(exchange));
    clients_set_cutoff(connection, clock_now() + KEEP_ALIVE);
    arena_free(exchange->arena);
    *context = NULL;
    self->exchanges--;
}

static void stop_daemon(void *daemon)
{
    MHD_stop_daemon(daemon);
}

static struct MHD_Daemon *start_daemon(struct server *server, int listener)
{
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle, server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)server->config.max_connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK,
        MHD_OPTION_URI_LOG_CALLBACK, begin_exchange, server,
        MHD_OPTION_NOTIFY_COMPLETED, end_exchange, server,
        MHD_OPTION_NOTIFY_CONNECTION, clients_notice, server->clients,
        MHD_OPTION_END);
    /* clang-format on */
}

struct server *server_start(struct arena *arena, const struct server_config *config,
                            const struct services *services, struct error *error)
{
    struct server *server = ARENA_NEW(arena, struct server);
    server->config = *config;
    server->services = *services;
    server->clients = clients_new(arena, config->client_timeout);
    server->metrics = metrics_new(arena);
    server->allowance.most = config->max_held;
    server->loans = loans_new(arena, &server->allowance);
    server->results = results_new(arena, services->pool, config->cache_size, &server->allowance);
    server->naming = naming_new(arena, error);
    int listener =
        server->naming ? listener_open(arena, config->bind, config->port, &server->url, error) : -1;
    if (listener < 0)
        return NULL;
    server->daemon = start_daemon(server, listener);
    if (!server->daemon) {
        error_record(error, ERROR_RENDER_FAILED, "", "The HTTP server cannot be started: %m.");
        return NULL;
    }
    arena_defer(arena, stop_daemon, server->daemon);
    return server;
}

const char *server_url(const struct server *server)
{
    return server->url;
}

void server_declare_ready(struct server *server)
{
    server->ready = true;
}

void server_drain(struct server *server)
{
    server->draining = true;
}

bool server_is_idle(const struct server *server)
{
    return server->exchanges == 0;
}

void server_tend(struct server *server)
{
    clients_sweep(server->clients);
}
