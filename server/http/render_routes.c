/* /v1/render and /v1/validate. */
#include "base/clock.h"
#include "fetch/gather.h"
#include "http/loans.h"
#include "http/metrics.h"
#include "http/naming.h"
#include "http/reply.h"
#include "http/results.h"
#include "http/routes.h"
#include "http/submission.h"
#include "image/picture.h"

static void add_timing(struct exchange *exchange, const struct result *result, double fetch_seconds)
{
    struct buffer *timing = buffer_new(exchange->arena);
    buffer_printf(timing, "fetch;dur=%.2f, ", fetch_seconds * 1000);
    for (int phase = 0; !result->hit && phase < PHASE_COUNT; phase++)
        buffer_printf(timing, "%s;dur=%.2f, ", phase_name(phase), result->rendered.seconds[phase] * 1000);
    reply_header(exchange, "Server-Timing", "%stotal;dur=%.2f", buffer_text(timing),
                 (clock_now() - exchange->began) * 1000);
}

static bool obtain(struct exchange *exchange, const struct digest *key, const struct order *order,
                   enum priority priority, const struct patience *patience, struct result *result)
{
    struct server *server = exchange->server;
    if (!results_obtain(server->results, key, order, priority, patience, result, &exchange->error))
        return false;
    loans_lend(server->loans, exchange->arena, result->file);
    exchange->cache = result->hit ? "hit" : "miss";
    if (!result->hit)
        metrics_count_render(server->metrics, &result->rendered);
    return true;
}

bool route_render(struct exchange *exchange)
{
    struct server *server = exchange->server;
    struct submission *submission = submission_read(exchange);
    struct binding *binding =
        submission ? submission_bind(exchange, submission, &server->config.limits) : NULL;
    if (!binding)
        return false;

    struct patience patience = exchange_patience(exchange);
    struct gathering gathering = { submission_sources(exchange, submission), server->services.remote,
                                   &patience, exchange->claim, server->config.ttl };
    struct order order = { .limits = server->config.limits,
                           .request = binding_print_canonical(exchange->arena, binding) };
    double fetch_began = clock_now();
    if (!gather_pictures(exchange->arena, binding, &gathering, order.pictures, &exchange->error))
        return false;
    double fetch_seconds = clock_now() - fetch_began;

    struct pool_status pool = pool_status(server->services.pool);
    struct result_names names = naming_apply(server->naming, pool.renderer, &order);
    struct freshness_headers freshness = { digest_text(exchange->arena, &names.tag, REPLY_TAG_BYTES),
                                           gathering.fresh_for };
    if (reply_not_modified(exchange, freshness))
        return true;
    struct result result;
    if (!obtain(exchange, &names.key, &order, pool_priority_of(binding->fields), &patience, &result) ||
        !reply_result(exchange, blob_rope(result.file), &result.rendered.facts, freshness))
        return false;
    reply_header(exchange, "X-Cache", "%s", exchange->cache);
    add_timing(exchange, &result, fetch_seconds);
    return true;
}

/* Only a signature is looked at: decoders run in the workers. Without one, opening says what the file is. */
static bool check_picture(struct exchange *exchange, const struct local_sources *sources, const char *name)
{
    struct bytes file;
    return local_picture(exchange->arena, name, sources, &file, &exchange->error) &&
           (picture_has_signature(file) || picture_open(exchange->arena, file, 0, &exchange->error));
}

static bool is_at_hand(const struct submission *submission, const char *name)
{
    return picture_name_after(name, "sample:") ||
           (picture_name_after(name, "part:") && submission->part_count);
}

/* A URL or a file may yet change, and a request may be checked without its uploads. */
static bool check_pictures(struct exchange *exchange, const struct submission *submission,
                           const struct binding *binding)
{
    struct local_sources sources = submission_sources(exchange, submission);
    for (const struct bound_picture *picture = binding->pictures;
         picture < binding->pictures + binding->picture_count; picture++) {
        if (is_at_hand(submission, picture->name) && !check_picture(exchange, &sources, picture->name)) {
            error_locate(&exchange->error, picture->pointer);
            return false;
        }
    }
    return true;
}

bool route_validate(struct exchange *exchange)
{
    struct submission *submission = submission_read(exchange);
    struct binding *binding =
        submission ? submission_bind(exchange, submission, &exchange->server->config.limits) : NULL;
    if (!binding || !check_pictures(exchange, submission, binding))
        return false;
    reply_json(exchange, MHD_HTTP_OK, binding->resolved);
    return true;
}
