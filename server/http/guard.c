#include "http/guard.h"

#include "base/text.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/signature.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* What Access-Control-Allow-Origin should say to this request, or NULL if its origin is not allowed. */
static const char *allowed_origin(const struct exchange *exchange)
{
    const char *origin = exchange_header(exchange, "Origin");
    const char *list = exchange->server->config.allow_origin, *entry;
    for (size_t length; text_next_entry(&list, &entry, &length);) {
        if (length == 1 && *entry == '*')
            return "*";
        length -= entry[length - 1] == '/';
        if (origin && strlen(origin) == length && strncasecmp(origin, entry, length) == 0)
            return origin;
    }
    return NULL;
}

static bool refuse_origin(struct exchange *exchange)
{
    const char *origin = exchange_header(exchange, "Origin");
    return error_set(&exchange->error, ERROR_ORIGIN_NOT_ALLOWED,
                     "Pages on %.100s may not call this server. Add that origin to FXD_ALLOW_ORIGIN.",
                     origin ? origin : "another origin");
}

static bool admit_origin(struct exchange *exchange)
{
    const char *site = exchange_header(exchange, "Sec-Fetch-Site");
    bool foreign = site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
    return !foreign || exchange_only_reads(exchange) || allowed_origin(exchange) || refuse_origin(exchange);
}

static bool has_token(const struct exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *token = exchange->server->config.token, *header = exchange_header(exchange, "Authorization");
    if (!token || !header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return false;
    header += strlen(scheme);
    return digest_secrets_match(header + strspn(header, " "), token);
}

static const char *query_value(const struct exchange *exchange, const char *key)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, key);
}

static bool admit_signed(struct exchange *exchange)
{
    if (!exchange_only_reads(exchange) ||
        !signature_holds(exchange->arena, exchange->server->config.signing_keys, exchange->target))
        return error_set(&exchange->error, ERROR_BAD_SIGNATURE,
                         "The signature must come last, and match the rest of a GET " SIGNED_PREFIX
                         " URL exactly as it is sent. `fxd sign` makes one.");
    const char *expires = query_value(exchange, "expires");
    if (!expires)
        return true;
    char *end;
    long long moment = strtoll(expires, &end, 10);
    if (end == expires || *end)
        return error_at(&exchange->error, ERROR_INVALID_VALUE, "/expires",
                        "`expires` is %.40s, but must be a Unix time in whole seconds.", expires);
    exchange->expires_in = (double)moment - (double)time(NULL);
    return exchange->expires_in > 0 ||
           error_set(&exchange->error, ERROR_EXPIRED, "The URL expired %.0f seconds ago.",
                     0 - exchange->expires_in);
}

bool guard_admit(struct exchange *exchange)
{
    const struct server_config *config = &exchange->server->config;
    if (!admit_origin(exchange))
        return false;
    exchange->by_token = has_token(exchange);
    if (exchange->by_token || (!config->token && !config->signing_keys))
        return true;
    if (config->signing_keys && query_value(exchange, "signature"))
        return admit_signed(exchange);
    return error_set(&exchange->error, ERROR_UNAUTHORIZED, "This route needs %s%s%s.",
                     config->token ? "the server's token, as `Authorization: Bearer TOKEN`" : "",
                     config->token && config->signing_keys ? ", or " : "",
                     config->signing_keys ? "a signed URL (for GET /v1/render only)" : "");
}

bool guard_answer_preflight(struct exchange *exchange)
{
    if (exchange_header(exchange, "Origin") && !allowed_origin(exchange))
        return refuse_origin(exchange);
    const char *methods = routes_allowed_methods(exchange);
    reply_bytes(exchange, MHD_HTTP_NO_CONTENT, NULL, (struct bytes){ 0 });
    reply_header(exchange, "Allow", "%s", methods);
    reply_header(exchange, "Access-Control-Allow-Methods", "%s", methods);
    reply_header(
        exchange, "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, If-None-Match, If-Range, Range, X-Request-ID");
    reply_header(exchange, "Access-Control-Max-Age", "7200");
    return true;
}

void guard_add_cors_headers(struct exchange *exchange)
{
    const char *origin = allowed_origin(exchange);
    if (exchange->server->config.allow_origin && (!origin || strcmp(origin, "*") != 0))
        reply_header(exchange, "Vary", "Origin");
    if (!origin)
        return;
    reply_header(exchange, "Access-Control-Allow-Origin", "%s", origin);
    reply_header(
        exchange, "Access-Control-Expose-Headers",
        "Content-Range, ETag, Location, Retry-After, Server-Timing, X-Cache, X-Fxd-Adjusted, X-Request-ID, "
        "X-Result-Frames, X-Result-Height, X-Result-Width, X-Sheet-Columns");
}
