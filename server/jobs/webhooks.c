#include "jobs/webhooks.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/log.h"
#include "base/text.h"
#include "fetch/transfer.h"
#include "jobs/crew.h"

#include <math.h>
#include <nettle/base64.h>
#include <string.h>

#define SECRET_PREFIX "whsec_"

/* Delays double from a second up to an hour, so the attempts span a little over a day. */
enum { MOST_ATTEMPTS = 37 };

/* Several, so that one slow receiver does not hold up the rest. */
enum { SENDERS = 4, STATUS_GONE = 410 };

/* Seconds. */
static const double SEND_TIMEOUT = 10, LEASE = 12, POLL_INTERVAL = 1;

struct webhooks {
    struct store *store;
    struct bytes secret;
    const struct allowlist *allowlist;
    struct transfer_client *client;
    struct crew *crew;
};

const char *webhook_message(struct arena *arena, const struct job *job)
{
    if (!*job->webhook)
        return "";
    cJSON *message = json_own(arena, cJSON_CreateObject());
    cJSON_AddStringToObject(message, "id",
                            arena_printf(arena, "msg_%s", digest_random_name(arena, JOB_ID_BYTES)));
    cJSON_AddStringToObject(message, "url", job->webhook);
    cJSON_AddStringToObject(message, "body", json_print(arena, job_document(arena, job)));
    return json_print(arena, message);
}

static const char *signature_header(const struct webhooks *webhooks, struct arena *arena,
                                    const char *signed_text)
{
    struct digest mac = digest_hmac(webhooks->secret, bytes_of_text(signed_text));
    char digits[BASE64_ENCODE_RAW_LENGTH(sizeof mac.bytes) + 1] = "";
    base64_encode_raw(digits, sizeof mac.bytes, mac.bytes);
    return arena_printf(arena, "webhook-signature: v1,%s", digits);
}

static bool is_staying(void *crew, double progress)
{
    (void)progress;
    return !crew_is_leaving(crew);
}

/* Returns the receiver's status, or 0 with an error. */
static int post(const struct webhooks *webhooks, struct crew *crew, struct arena *arena, const cJSON *message,
                struct error *error)
{
    const char *id = json_text_in(message, "id"), *body = json_text_in(message, "body");
    long now = (long)clock_unix();
    const char *const headers[] = {
        "Content-Type: application/json",
        arena_printf(arena, "webhook-id: %s", id),
        arena_printf(arena, "webhook-timestamp: %ld", now),
        signature_header(webhooks, arena, arena_printf(arena, "%s.%ld.%s", id, now, body)),
        NULL,
    };
    struct url url;
    struct bytes content = bytes_of_text(body);
    struct transfer_request request = { .url = &url,
                                        .headers = headers,
                                        .body = &content,
                                        .deadline = clock_now() + SEND_TIMEOUT,
                                        .patience = &(struct patience){ INFINITY, is_staying, crew } };
    struct transfer_reply reply;
    if (!url_parse(arena, NULL, json_text_in(message, "url"), &url, error))
        return 0;
    /* A webhook's path is often its only secret, so it stays out of the log. */
    url.shown = arena_printf(arena, "%s://%.80s:%s", url.scheme, url.host, url.port);
    if (!transfer_run(webhooks->client, arena, &request, &reply, error))
        return 0;
    error_record(error, ERROR_FETCH_FAILED, "", "%s answered %d.", url.shown, reply.status);
    return reply.status;
}

static bool send_next(struct crew *crew, void *context, struct arena *scratch)
{
    const struct webhooks *webhooks = context;
    struct store *store = webhooks->store;
    struct ticket ticket = { .queue = QUEUE_WEBHOOKS };
    struct error error;
    if (!store->does->take(store, scratch, LEASE, &ticket, &error) || !ticket.entry)
        return false;
    crew_wake(crew);
    const cJSON *message = json_own(scratch, cJSON_Parse(ticket.message));
    int status = post(webhooks, crew, scratch, message, &error);
    bool delivered = transfer_status_is_success(status);
    bool last = delivered || status == STATUS_GONE || ticket.deliveries >= MOST_ATTEMPTS;
    if (!delivered)
        log_printf(LOG_LEVEL_WARNING, "Webhook %s failed on attempt %d%s: %s", json_text_in(message, "id"),
                   ticket.deliveries, last ? ", the last" : "", error.detail);
    /* If the store fails here, the lease runs out and the message is sent again. */
    if (last)
        store->does->settle(store, &ticket, &error);
    else
        store->does->postpone(store, &ticket, fmin(exp2(ticket.deliveries - 1), STORE_LONGEST_DELAY), &error);
    return true;
}

static bool read_secret(struct arena *arena, const char *text, struct bytes *secret, struct error *error)
{
    *secret = bytes_of_text(text);
    return !text_starts_with(text, SECRET_PREFIX) ||
           (base64_read(arena, text + strlen(SECRET_PREFIX), secret) && secret->size) ||
           error_set(error, ERROR_INVALID_VALUE,
                     "FXD_WEBHOOK_SECRET starts with whsec_, but the rest is not base64.");
}

struct webhooks *webhooks_start(struct arena *arena, struct store *store, const char *secret,
                                const char *allowed, struct error *error)
{
    struct webhooks *webhooks = ARENA_NEW(arena, struct webhooks);
    webhooks->store = store;
    webhooks->allowlist = allowlist_parse(arena, "FXD_ALLOWED_WEBHOOKS", allowed, error);
    if (!webhooks->allowlist || (secret && !read_secret(arena, secret, &webhooks->secret, error)))
        return NULL;
    webhooks->client = transfer_client_new(arena, webhooks->allowlist);
    /* Without the secret, messages wait in the store for an instance that has it. */
    webhooks->crew = crew_start(arena, secret ? SENDERS : 0, POLL_INTERVAL, send_next, webhooks, error);
    return webhooks->crew ? webhooks : NULL;
}

bool webhooks_admit(const struct webhooks *webhooks, struct arena *arena, const char *url,
                    struct error *error)
{
    struct url parsed;
    return url_parse(arena, NULL, url, &parsed, error) &&
           allowlist_admits(webhooks->allowlist, &parsed, NULL, error) &&
           (webhooks->secret.size ||
            error_set(error, ERROR_INVALID_VALUE,
                      "Webhooks are signed, so they need FXD_WEBHOOK_SECRET on the server."));
}

void webhooks_wake(struct webhooks *webhooks)
{
    crew_wake(webhooks->crew);
}
