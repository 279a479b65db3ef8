/* The store on Redis or Valkey. The operations themselves are in store.lua. */
#include "jobs/redis_link.h"
#include "jobs/store.h"

#include <math.h>
#include <stdlib.h>

struct redis_store {
    struct store store;
    struct redis_link *link;
};

#define CALL(store, arena, error, ...) \
    redis_link_call(((struct redis_store *)(store))->link, arena, error, __VA_ARGS__)

/* Frees the arena that held the reply. `nonzero` may be NULL. */
static bool conclude(struct arena *scratch, const redisReply *reply, bool *nonzero)
{
    if (nonzero)
        *nonzero = reply && reply->integer != 0;
    bool ok = reply != NULL;
    arena_free(scratch);
    return ok;
}

static const char *text_at(const redisReply *list, size_t index)
{
    return index < list->elements && list->element[index]->str ? list->element[index]->str : "";
}

static bool add(struct store *store, struct arena *arena, const struct job *job, const char *key,
                struct bytes input, const char **id, struct error *error)
{
    const redisReply *reply =
        CALL(store, arena, error, "add", "tdttttdb", job->id, job->created, job->fingerprint, job->metadata,
             job->webhook, key, (double)store->most_bytes, input);
    *id = reply ? reply->str : NULL;
    return reply;
}

static bool get(struct store *store, struct arena *arena, const char *id, struct job *job,
                struct error *error)
{
    const redisReply *fields = CALL(store, arena, error, "get", "t", id);
    *job = (struct job){ 0 };
    if (fields && *text_at(fields, 0))
        *job = (struct job){
            .id = id,
            .state = job_state_named(text_at(fields, 0)),
            .progress = strtod(text_at(fields, 1), NULL),
            .created = strtod(text_at(fields, 2), NULL),
            .finished = strtod(text_at(fields, 3), NULL),
            .crashes = (int)strtol(text_at(fields, 4), NULL, 10),
            .fingerprint = text_at(fields, 5),
            .metadata = text_at(fields, 6),
            .webhook = text_at(fields, 7),
            .outcome = text_at(fields, 8),
        };
    return fields;
}

static bool read_content(struct store *store, struct arena *arena, const char *id, struct extent extent,
                         struct bytes *content, enum job_state *state, struct error *error)
{
    const redisReply *fields =
        CALL(store, arena, error, "read", "tdd", id, (double)extent.first, (double)extent.end);
    bool found = fields && fields->elements == 2 && *text_at(fields, 0);
    *state = found ? job_state_named(text_at(fields, 0)) : JOB_CANCELLED;
    *content = (struct bytes){ found ? (const uint8_t *)text_at(fields, 1) : NULL,
                               found ? fields->element[1]->len : 0 };
    return fields;
}

static bool update(struct store *store, const struct job *job, bool *changed, struct error *error)
{
    struct arena *scratch = arena_new();
    return conclude(scratch,
                    CALL(store, scratch, error, "update", "ttdd", job->id, job_state_name(job->state),
                         job->progress, (double)job->crashes),
                    changed);
}

static bool finish(struct store *store, const struct job *job, struct bytes result, const char *notice,
                   bool *changed, struct error *error)
{
    struct arena *scratch = arena_new();
    return conclude(scratch,
                    CALL(store, scratch, error, "finish", "ttdttb", job->id, job_state_name(job->state),
                         job->finished, job->outcome, notice, result),
                    changed);
}

static bool remove_job(struct store *store, const char *id, struct error *error)
{
    struct arena *scratch = arena_new();
    return conclude(scratch, CALL(store, scratch, error, "remove", "t", id), NULL);
}

/* In steps, so that no script holds the server for long. */
static bool sweep(struct store *store, double before, struct error *error)
{
    bool ok = true;
    for (bool removed_some = true; removed_some;) {
        struct arena *scratch = arena_new();
        ok = conclude(scratch, CALL(store, scratch, error, "sweep", "d", before), &removed_some);
    }
    return ok;
}

static bool take(struct store *store, struct arena *arena, double lease, struct ticket *ticket,
                 struct error *error)
{
    const redisReply *reply = CALL(store, arena, error, "take", "td", ticket->queue, round(lease * 1000));
    bool found = reply && reply->elements == 3;
    ticket->entry = found ? text_at(reply, 0) : NULL;
    ticket->message = found ? text_at(reply, 1) : NULL;
    ticket->deliveries = found ? (int)reply->element[2]->integer : 0;
    return reply;
}

static bool postpone(struct store *store, const struct ticket *ticket, double seconds, struct error *error)
{
    struct arena *scratch = arena_new();
    return conclude(
        scratch,
        CALL(store, scratch, error, "postpone", "ttd", ticket->queue, ticket->entry, round(seconds * 1000)),
        NULL);
}

static bool settle(struct store *store, const struct ticket *ticket, struct error *error)
{
    struct arena *scratch = arena_new();
    return conclude(scratch, CALL(store, scratch, error, "settle", "tt", ticket->queue, ticket->entry), NULL);
}

struct store *redis_store_new(struct arena *arena, const char *url, struct error *error)
{
    static const struct store_operations operations = { add,        get,   read_content, update,   finish,
                                                        remove_job, sweep, take,         postpone, settle };
    struct redis_store *store = ARENA_NEW(arena, struct redis_store);
    *store = (struct redis_store){ { .does = &operations }, redis_link_new(arena, url, error) };
    return store->link ? &store->store : NULL;
}
