#include "http/results.h"

#include "base/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/queue.h>

/* A render under way. It lives on its leader's stack, so the leader waits for the followers to leave. */
struct flight {
    struct results *results;
    struct digest key;
    const struct patience *patience; /* the leader's own */
    int followers;
    bool boarding, landed;
    struct result result;
    struct error error;
    pthread_cond_t on_change;
    LIST_ENTRY(flight) link;
};

struct results {
    struct pool *pool;
    struct allowance *allowance;
    struct lru *cache;
    bool shares_flights;
    pthread_mutex_t lock; /* guards the flights */
    LIST_HEAD(, flight) flights;
    atomic_long hits, misses;
};

struct results *results_new(struct arena *arena, struct pool *pool, size_t cache_size,
                            struct allowance *allowance)
{
    struct results *results = ARENA_NEW(arena, struct results);
    results->pool = pool;
    results->allowance = allowance;
    results->cache = lru_new(arena, cache_size, sizeof(struct rendered));
    results->shares_flights = cache_size > 0;
    pthread_mutex_init(&results->lock, NULL);
    return results;
}

static struct flight *find_flight(const struct results *results, const struct digest *key)
{
    struct flight *flight = LIST_FIRST(&results->flights);
    while (flight && !(flight->boarding && memcmp(&flight->key, key, sizeof *key) == 0))
        flight = LIST_NEXT(flight, link);
    return flight;
}

/* A flight goes on while anyone waits for it. */
static bool flight_is_wanted(void *flight, double progress)
{
    struct flight *self = flight;
    const struct patience *own = self->patience;
    if (!own->still_wanted || own->still_wanted(own->context, progress))
        return true;
    pthread_mutex_lock(&self->results->lock);
    bool wanted = self->boarding = self->followers > 0;
    pthread_mutex_unlock(&self->results->lock);
    return wanted;
}

static void fly(struct flight *flight, const struct order *order, enum priority priority)
{
    struct results *results = flight->results;
    struct result *result = &flight->result;
    struct arena *scratch = arena_new();
    struct claim *copy = claim_new(scratch, results->allowance);
    claim_charge(copy, order->request.size);
    for (int i = 0; i < BINDING_MOST_PICTURES; i++)
        claim_charge(copy, order->pictures[i].size);
    struct patience shared = { flight->patience->deadline, flight_is_wanted, flight };
    result->file = pool_render(results->pool, order, priority, &shared, &result->rendered, &flight->error);
    arena_free(scratch);
    if (result->file)
        lru_put(results->cache, &flight->key, result->file, &result->rendered);
}

/* Called with the lock held, which it lets go of while it works. So is `follow`. */
static bool lead(struct flight *flight, const struct order *order, enum priority priority)
{
    struct results *results = flight->results;
    LIST_INSERT_HEAD(&results->flights, flight, link);
    pthread_mutex_unlock(&results->lock);
    fly(flight, order, priority);
    pthread_mutex_lock(&results->lock);
    LIST_REMOVE(flight, link);
    flight->landed = true;
    pthread_cond_broadcast(&flight->on_change);
    while (flight->followers > 0)
        pthread_cond_wait(&flight->on_change, &results->lock);
    return flight->result.file;
}

/* Returns whether that settles it. The leader's deadline does not, for a follower that still has time. */
static bool follow(struct flight *flight, const struct patience *patience, struct result *result,
                   struct error *error)
{
    flight->followers++;
    while (!flight->landed && patience_holds(patience, 0, error)) {
        struct timespec until = clock_timespec(clock_now() + PATIENCE_INTERVAL);
        pthread_cond_clockwait(&flight->on_change, &flight->results->lock, CLOCK_MONOTONIC, &until);
    }
    if (flight->landed && flight->result.file)
        *result = (struct result){ blob_retain(flight->result.file), flight->result.rendered, true };
    else if (flight->landed)
        *error = flight->error;
    if (--flight->followers == 0)
        pthread_cond_broadcast(&flight->on_change);
    return result->file || error->code != ERROR_DEADLINE_PASSED || clock_now() >= patience->deadline;
}

bool results_obtain(struct results *results, const struct digest *key, const struct order *order,
                    enum priority priority, const struct patience *patience, struct result *result,
                    struct error *error)
{
    pthread_mutex_lock(&results->lock);
    *result = (struct result){ .hit = true };
    result->file = lru_get(results->cache, key, &result->rendered);
    bool settled = result->file;
    for (struct flight *under_way; !settled && (under_way = find_flight(results, key));)
        settled = follow(under_way, patience, result, error);
    if (!settled) {
        struct flight flight = { .results = results,
                                 .key = *key,
                                 .patience = patience,
                                 .boarding = results->shares_flights,
                                 .on_change = PTHREAD_COND_INITIALIZER };
        if (!lead(&flight, order, priority))
            *error = flight.error;
        *result = flight.result;
    }
    pthread_mutex_unlock(&results->lock);
    if (result->file)
        atomic_fetch_add(result->hit ? &results->hits : &results->misses, 1);
    return result->file;
}

struct results_status results_status(struct results *results)
{
    return (struct results_status){ lru_usage(results->cache), results->hits, results->misses };
}
