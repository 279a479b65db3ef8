/* How long a reply may be reused and how to ask whether it has changed: RFC 9111 for a shared cache, without
 * its guesswork. Pure. */
#pragma once

#include "fetch/transfer.h"

#include <time.h>

/* What an origin has said about one reply. Plain data; zeros mean that it has said nothing. */
struct freshness {
    bool forbids_keeping;
    bool has_max_age;
    double max_age; /* seconds */
    time_t expires; /* by the origin's clock */
    bool has_etag;
    char condition[256]; /* the header line that asks for a 304, or empty */
};

/* Lays a reply's headers over what was known, as a 304 requires; for any other reply, start from zeros. `now`
 * is Unix time. Returns the seconds for which the reply is fresh, from when it was asked for. */
double freshness_update(struct arena *arena, struct freshness *freshness, const struct transfer_reply *reply,
                        time_t now);
