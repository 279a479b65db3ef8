#include "http/reply.h"

#include "base/text.h"
#include "http/routes.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void destroy_response(void *response)
{
    MHD_destroy_response(response);
}

/* What is left to send of a rope. */
struct unsent {
    struct bytes run;
    const struct bytes *next, *end;
};

static ssize_t read_unsent(void *context, uint64_t position, char *out, size_t room)
{
    (void)position; /* a response that serves one request is read once, in order */
    struct unsent *unsent = context;
    size_t filled = 0;
    while (filled < room && (unsent->run.size || unsent->next < unsent->end)) {
        if (!unsent->run.size)
            unsent->run = *unsent->next++;
        size_t size = LESSER(unsent->run.size, room - filled);
        memcpy(out + filled, unsent->run.data, size);
        unsent->run = bytes_after(unsent->run, size);
        filled += size;
    }
    return (ssize_t)filled;
}

/*
 * libmicrohttpd could send the runs as they lie, but it lists them in the connection's memory, which a
 * request's headers can fill. It then aborts the process.
 */
static struct MHD_Response *response_of(struct arena *arena, struct rope content)
{
    enum { BLOCK_SIZE = 256 << 10 };
    if (content.count == 1 || content.size == 0)
        return MHD_create_response_from_buffer(content.size, content.size ? (void *)content.runs->data : NULL,
                                               MHD_RESPMEM_PERSISTENT);
    struct unsent *unsent = ARENA_NEW(arena, struct unsent);
    *unsent = (struct unsent){ .next = content.runs, .end = content.runs + content.count };
    return MHD_create_response_from_callback(content.size, LESSER(content.size, BLOCK_SIZE), read_unsent,
                                             unsent, NULL);
}

static void reply_rope(struct exchange *exchange, int status, const char *media_type, struct rope content)
{
    exchange->status = status;
    exchange->reply_size = content.size;
    exchange->response = arena_require(response_of(exchange->arena, content));
    arena_defer(exchange->arena, destroy_response, exchange->response);
    if (media_type)
        reply_header(exchange, "Content-Type", "%s", media_type);
}

void reply_bytes(struct exchange *exchange, int status, const char *media_type, struct bytes content)
{
    reply_rope(exchange, status, media_type, rope_of(&content));
}

void reply_header(struct exchange *exchange, const char *name, const char *format, ...)
{
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    text_make_printable(value);
    MHD_add_response_header(exchange->response, name, value);
}

static void reply_document(struct exchange *exchange, int status, const char *media_type, const cJSON *json)
{
    struct arena *arena = exchange->arena;
    reply_bytes(exchange, status, media_type,
                bytes_of_text(arena_printf(arena, "%s\n", json_print(arena, json))));
    reply_header(exchange, "Cache-Control", "no-store");
}

void reply_json(struct exchange *exchange, int status, const cJSON *json)
{
    reply_document(exchange, status, "application/json", json);
}

void reply_problem(struct exchange *exchange)
{
    enum error_code code = exchange->error.code;
    size_t whole_size = exchange->reply_size;
    reply_document(exchange, error_kind(code)->status, "application/problem+json",
                   json_own(exchange->arena, json_of_error(&exchange->error)));
    if (code == ERROR_BUSY || code == ERROR_DRAINING || code == ERROR_STORE_UNAVAILABLE ||
        code == ERROR_NOT_READY)
        reply_header(exchange, "Retry-After", "1");
    if (code == ERROR_UNAUTHORIZED)
        reply_header(exchange, "WWW-Authenticate", "Bearer");
    if (code == ERROR_METHOD_NOT_ALLOWED)
        reply_header(exchange, "Allow", "%s", routes_allowed_methods(exchange));
    if (code == ERROR_RANGE_NOT_SATISFIABLE)
        reply_header(exchange, "Content-Range", "bytes */%zu", whole_size);
}

void reply_freshness(struct exchange *exchange, struct freshness_headers freshness)
{
    reply_header(exchange, "ETag", "\"%s\"", freshness.tag);
    reply_header(exchange, "Cache-Control", "%s, max-age=%.0f", exchange->by_token ? "private" : "public",
                 fmax(0, floor(fmin(freshness.max_age, exchange->expires_in))));
}

static const char *quoted_tag(struct exchange *exchange, const char *tag)
{
    return arena_printf(exchange->arena, "\"%s\"", tag);
}

bool reply_not_modified(struct exchange *exchange, struct freshness_headers freshness)
{
    const char *held = exchange_only_reads(exchange) ? exchange_header(exchange, "If-None-Match") : NULL;
    if (!held || (strcmp(held, "*") != 0 && !strstr(held, quoted_tag(exchange, freshness.tag))))
        return false;
    reply_bytes(exchange, MHD_HTTP_NOT_MODIFIED, NULL, (struct bytes){ 0 });
    reply_freshness(exchange, freshness);
    return true;
}

/* One range of bytes, as [first, end). Any other Range is ignored, as RFC 9110 allows. */
static bool parse_range(const char *header, size_t size, size_t *first, size_t *end)
{
    if (!text_starts_with(header, "bytes="))
        return false;
    char *at = (char *)header + strlen("bytes=");
    bool has_first = isdigit((unsigned char)*at);
    *first = has_first ? strtoull(at, &at, 10) : 0;
    if (*at++ != '-')
        return false;
    bool has_last = isdigit((unsigned char)*at);
    size_t last = has_last ? strtoull(at, &at, 10) : SIZE_MAX;
    if (*at || (!has_first && !has_last) || last < *first)
        return false;
    *end = has_first && last < size ? last + 1 : size;
    if (!has_first)
        *first = size - LESSER(last, size);
    return true;
}

static bool wanted_range(struct exchange *exchange, const char *tag, size_t size, size_t *first, size_t *end)
{
    const char *range = strcmp(exchange->method, "GET") == 0 ? exchange_header(exchange, "Range") : NULL;
    const char *condition = range ? exchange_header(exchange, "If-Range") : NULL;
    return range && (!condition || strcmp(condition, quoted_tag(exchange, tag)) == 0) &&
           parse_range(range, size, first, end);
}

static void add_facts(struct exchange *exchange, const struct render_facts *facts)
{
    reply_header(exchange, "X-Result-Width", "%d", facts->width);
    reply_header(exchange, "X-Result-Height", "%d", facts->height);
    reply_header(exchange, "X-Result-Frames", "%d", facts->frame_count);
    if (facts->sheet_columns)
        reply_header(exchange, "X-Sheet-Columns", "%d", facts->sheet_columns);
    if (*facts->adjustments.text)
        reply_header(exchange, "X-Fxd-Adjusted", "%s", facts->adjustments.text);
    reply_header(exchange, "Content-Disposition", "inline; filename=\"fxd.%s\"",
                 encoder_for(facts->format)->extension);
}

bool reply_choose_portion(struct exchange *exchange, const char *tag, size_t size, struct portion *portion)
{
    struct extent range;
    bool is_range = wanted_range(exchange, tag, size, &range.first, &range.end);
    *portion = (struct portion){ is_range ? range : (struct extent){ 0, size }, size, is_range };
    if (!is_range || range.first < range.end)
        return true;
    exchange->reply_size = size;
    return error_set(&exchange->error, ERROR_RANGE_NOT_SATISFIABLE, "The result has %zu bytes.", size);
}

void reply_portion(struct exchange *exchange, struct rope content, const struct portion *portion,
                   const struct render_facts *facts, struct freshness_headers freshness)
{
    reply_rope(exchange, portion->is_range ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK,
               encoder_for(facts->format)->media_type, content);
    if (portion->is_range)
        reply_header(exchange, "Content-Range", "bytes %zu-%zu/%zu", portion->extent.first,
                     portion->extent.end - 1, portion->whole_size);
    reply_header(exchange, "Accept-Ranges", "bytes");
    reply_freshness(exchange, freshness);
    add_facts(exchange, facts);
}

bool reply_result(struct exchange *exchange, struct rope file, const struct render_facts *facts,
                  struct freshness_headers freshness)
{
    struct portion portion;
    if (!reply_choose_portion(exchange, freshness.tag, file.size, &portion))
        return false;
    reply_portion(exchange, rope_cut(exchange->arena, file, portion.extent.first, portion.extent.end),
                  &portion, facts, freshness);
    return true;
}
