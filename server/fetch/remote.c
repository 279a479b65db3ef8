/* Each step of a chain of redirects is checked against the allowlist, and cached, under its own URL. */
#include "fetch/remote.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/lru.h"
#include "base/memfile.h"
#include "fetch/freshness.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

enum { STATUS_PARTIAL_CONTENT = 206, STATUS_NOT_MODIFIED = 304 };

struct remote {
    struct remote_config config;
    const struct allowlist *allowlist;
    struct transfer_client *client;
    struct lru *cache;
};

/* What the cache keeps beside the content. */
struct note {
    bool redirects;     /* the content is a Location */
    double fresh_until; /* by clock_now */
    struct freshness freshness;
};

/* What one URL answered. */
struct answer {
    struct blob *content; /* the arena holds a reference */
    struct note note;
};

struct fetch {
    struct remote *remote;
    struct arena *arena;
    const struct patience *patience;
    struct claim *claim;
    double deadline;
    struct url url; /* of the present step */
    int file;       /* receives the present step's content */
    size_t size;
};

struct remote *remote_new(struct arena *arena, const struct remote_config *config, struct error *error)
{
    const struct allowlist *allowlist =
        config->any_address ? allowlist_of_everything()
                            : allowlist_parse(arena, "FXD_ALLOWED_SOURCES", config->allowed, error);
    if (!allowlist)
        return NULL;
    struct remote *remote = ARENA_NEW(arena, struct remote);
    *remote = (struct remote){ *config, allowlist, transfer_client_new(arena, allowlist),
                               lru_new(arena, config->cache_size, sizeof(struct note)) };
    return remote;
}

static bool admit(const struct remote *remote, struct arena *arena, const struct url *base, const char *text,
                  struct url *url, struct error *error)
{
    return url_parse(arena, base, text, url, error) && allowlist_admits(remote->allowlist, url, NULL, error);
}

bool remote_allows(const struct remote *remote, const char *url, struct error *error)
{
    struct arena *arena = arena_new();
    struct url parsed;
    bool ok = admit(remote, arena, NULL, url, &parsed, error);
    arena_free(arena);
    return ok;
}

static bool append(struct fetch *fetch, struct bytes piece, struct error *error)
{
    fetch->size += piece.size;
    errno = ENOMEM; /* what a short write means here */
    return piece.size == 0 || write(fetch->file, piece.data, piece.size) == (ssize_t)piece.size ||
           error_set(error, ERROR_FETCH_FAILED, "%s cannot be held in memory: %m.", fetch->url.shown);
}

static bool receive_picture(void *context, struct bytes piece, size_t declared, struct error *error)
{
    struct fetch *fetch = context;
    size_t most_bytes = fetch->remote->config.most_bytes;
    if (GREATER(declared, fetch->size + piece.size) > most_bytes)
        return error_set(error, ERROR_OVER_LIMIT, "%s is larger than the limit of %zu bytes (FXD_MAX_BODY).",
                         fetch->url.shown, most_bytes);
    return claim_grow(fetch->claim, piece.size, error) && append(fetch, piece, error);
}

static bool ask_origin(struct fetch *fetch, const char *condition, struct transfer_reply *reply,
                       struct error *error)
{
    const struct transfer_request request = {
        .url = &fetch->url,
        .headers = (const char *[]){ "Accept: image/*, */*;q=0.5", *condition ? condition : NULL, NULL },
        .deadline = fetch->deadline,
        .patience = fetch->patience,
        .receive = receive_picture,
        .context = fetch,
    };
    if (transfer_run(fetch->remote->client, fetch->arena, &request, reply, error))
        return true;
    if (error->code == ERROR_FETCH_TIMEOUT)
        error_record(error, ERROR_FETCH_TIMEOUT, "", "%s did not arrive within %g s (FXD_FETCH_TIMEOUT).",
                     fetch->url.shown, fetch->remote->config.timeout);
    return false;
}

static bool is_redirect(int status)
{
    return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

/* Makes the answer from a reply that carries a picture or a Location. */
static bool take_content(struct fetch *fetch, const struct transfer_reply *reply, struct answer *answer,
                         struct error *error)
{
    const char *location =
        is_redirect(reply->status) ? transfer_reply_header(fetch->arena, reply, "Location") : NULL;
    bool whole_picture = transfer_status_is_success(reply->status) && reply->status != STATUS_PARTIAL_CONTENT;
    if (!location && !whole_picture)
        return error_set(error, ERROR_FETCH_FAILED, "%s answered with status %d.", fetch->url.shown,
                         reply->status);
    if (location && !append(fetch, bytes_of_text(location), error))
        return false;
    if (fetch->size == 0)
        return error_set(error, ERROR_FETCH_FAILED, "%s answered with status %d and no content.",
                         fetch->url.shown, reply->status);
    *answer = (struct answer){ blob_map(fetch->file, error), { .redirects = location != NULL } };
    arena_defer(fetch->arena, blob_release, answer->content);
    return answer->content != NULL;
}

/* Confirms or replaces `answer`, which is stale or empty. */
static bool refresh(struct fetch *fetch, struct answer *answer, struct error *error)
{
    fetch->size = 0;
    if ((fetch->file = memfile_new(error)) < 0)
        return false;
    double asked_at = clock_now();
    const char *condition = answer->note.redirects ? "" : answer->note.freshness.condition;
    struct transfer_reply reply;
    bool ok =
        ask_origin(fetch, condition, &reply, error) &&
        ((*condition && reply.status == STATUS_NOT_MODIFIED) || take_content(fetch, &reply, answer, error));
    descriptor_close(&fetch->file);
    if (ok)
        answer->note.fresh_until =
            asked_at + freshness_update(fetch->arena, &answer->note.freshness, &reply, time(NULL));
    return ok;
}

static bool is_fresh(const struct answer *answer)
{
    return answer->content && clock_now() < answer->note.fresh_until;
}

static bool find_answer(struct fetch *fetch, struct answer *answer, struct error *error)
{
    struct bytes url = bytes_of_text(fetch->url.whole);
    struct digest key = digest_of_parts(&url, 1);
    *answer = (struct answer){ 0 };
    answer->content = lru_get(fetch->remote->cache, &key, &answer->note);
    arena_defer(fetch->arena, blob_release, answer->content);
    if (is_fresh(answer))
        return true;
    if (!refresh(fetch, answer, error))
        return false;
    if (is_fresh(answer) || answer->note.freshness.condition[0])
        lru_put(fetch->remote->cache, &key, answer->content, &answer->note);
    return true;
}

static bool follow(struct fetch *fetch, struct bytes location, struct error *error)
{
    const struct url from = fetch->url;
    const char *text = arena_text(fetch->arena, (const char *)location.data, location.size);
    struct error refusal;
    if (admit(fetch->remote, fetch->arena, &from, text, &fetch->url, &refusal))
        return true;
    return error_set(error, refusal.code == ERROR_INVALID_VALUE ? ERROR_FETCH_FAILED : refusal.code,
                     "A redirect from %.100s was not followed. %s", from.shown, refusal.detail);
}

bool remote_fetch(struct remote *remote, struct arena *arena, const char *url,
                  const struct patience *patience, struct claim *claim, struct fetched *fetched,
                  struct error *error)
{
    struct fetch fetch = { remote, arena, patience, claim, .deadline = clock_now() + remote->config.timeout };
    if (!admit(remote, arena, NULL, url, &fetch.url, error))
        return false;
    const char *first = fetch.url.shown;
    double fresh_until = INFINITY;
    struct answer answer;
    for (int redirects = 0; find_answer(&fetch, &answer, error); redirects++) {
        fresh_until = fmin(fresh_until, answer.note.fresh_until);
        if (!answer.note.redirects) {
            *fetched = (struct fetched){ blob_bytes(answer.content), fmax(0, fresh_until - clock_now()) };
            return true;
        }
        if (redirects == remote->config.most_redirects)
            return error_set(error, ERROR_FETCH_FAILED,
                             "%s redirects more than %d times (FXD_FETCH_REDIRECTS).", first, redirects);
        if (!follow(&fetch, blob_bytes(answer.content), error))
            return false;
    }
    return false;
}
