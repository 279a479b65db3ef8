/*
 * Names a result by all that decides its bytes: the resolved request, the pictures' content, the build and
 * the renderer. SHA-256 of the pictures would cost more than the rest of a cache hit, so faster sums stand
 * for them.
 */
#pragma once

#include "base/digest.h"
#include "render/order.h"

struct naming;

struct result_names {
    /* For the cache. Nobody can make two pictures share it, as long as it never leaves this process. */
    struct digest key;
    /* For the ETag. Every instance gives the same; a forged match could only keep its forger's own URL stale.
     */
    struct digest tag;
};

/* NULL on failure. */
struct naming *naming_new(struct arena *arena, struct error *error);

/* Thread-safe. */
struct result_names naming_apply(const struct naming *naming, const char *renderer,
                                 const struct order *order);
