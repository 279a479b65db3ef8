/* The result cache. While it is on, identical requests in flight also render once. Thread-safe. */
#pragma once

#include "base/allowance.h"
#include "base/lru.h"
#include "pool/pool.h"

struct results;

struct result {
    struct blob *file; /* the caller releases it */
    struct rendered rendered;
    bool hit; /* this caller caused no render */
};

/* A `cache_size` of 0 turns the cache off. The workers' copy of each order is charged to `allowance`. */
struct results *results_new(struct arena *arena, struct pool *pool, size_t cache_size,
                            struct allowance *allowance);

/* The key is from naming_apply. */
bool results_obtain(struct results *results, const struct digest *key, const struct order *order,
                    enum priority priority, const struct patience *patience, struct result *result,
                    struct error *error);

struct results_status {
    struct lru_usage usage;
    long hits, misses;
};

struct results_status results_status(struct results *results);
