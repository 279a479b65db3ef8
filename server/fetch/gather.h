/* Turns the names of a request's pictures into their files. */
#pragma once

#include "fetch/local.h"
#include "fetch/remote.h"
#include "param/bind.h"

struct gathering {
    struct local_sources local;
    struct remote *remote;
    const struct patience *patience;
    struct claim *claim; /* may be NULL */
    double fresh_for;    /* seconds; lowered to the least that a fetched picture allows */
};

/* Fills `files` by slot with bytes that last as long as the arena. Errors point at the field that named one.
 */
bool gather_pictures(struct arena *arena, const struct binding *binding, struct gathering *gathering,
                     struct bytes files[BINDING_MOST_PICTURES], struct error *error);
