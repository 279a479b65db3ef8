/* One HTTP exchange with a URL that an allowlist admits: no proxy, and no redirect followed. Calls block, and
 * any number of threads may make them. The process must ignore SIGPIPE. */
#pragma once

#include "base/buffer.h"
#include "base/patience.h"
#include "fetch/allowlist.h"

/* Keeps connections open between transfers. */
struct transfer_client;

struct transfer_request {
    const struct url *url;
    const char *const *headers;      /* optional: "Name: value" lines, then NULL */
    const struct bytes *body;        /* makes it a POST; NULL for a GET */
    double deadline;                 /* by clock_now; passing it is fetch_timeout */
    const struct patience *patience; /* optional */

    /* Optional: is given the body of a 2xx reply, decompressed, and stops the transfer by failing. `declared`
     * is the Content-Length, or 0; the piece may be empty. Other bodies are dropped. */
    bool (*receive)(void *context, struct bytes piece, size_t declared, struct error *error);
    void *context;
};

struct transfer_header {
    const char *name, *value;
    const struct transfer_header *next;
};

struct transfer_reply {
    int status;
    const struct transfer_header *headers; /* in the order sent; they last as long as the arena */
};

/* Cheap: libcurl starts with the first transfer. Ends with the arena, when no transfer may be running. */
struct transfer_client *transfer_client_new(struct arena *arena, const struct allowlist *allowlist);

/* A reply of any status is a success. Fails with address_not_allowed, fetch_failed, fetch_timeout, or as
 * `patience` or `receive` does. The error never holds the URL's credentials or query. */
bool transfer_run(struct transfer_client *client, struct arena *arena, const struct transfer_request *request,
                  struct transfer_reply *reply, struct error *error);

static inline bool transfer_status_is_success(long status)
{
    return status / 100 == 2;
}

/* The header's value, with commas between those of repeated lines; NULL if there is none. */
const char *transfer_reply_header(struct arena *arena, const struct transfer_reply *reply, const char *name);
