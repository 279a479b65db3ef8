/* One request and its reply, and the server state that routes share. Private to http/. */
#pragma once

#include "base/digest.h"
#include "http/server.h"

#include <microhttpd.h>

struct route;

struct server {
    struct server_config config;
    struct services services;
    const char *url;
    struct MHD_Daemon *daemon;
    struct clients *clients;
    struct naming *naming;
    struct results *results;
    struct loans *loans;
    struct metrics *metrics;
    struct allowance allowance;
    atomic_bool ready, draining;
    atomic_int exchanges; /* under way */
};

struct exchange {
    struct arena *arena; /* ends when the reply has been sent or the client has gone */
    struct server *server;
    struct MHD_Connection *connection;
    struct claim *claim;
    double began;
    double upload_cutoff; /* by clock_now; moves on as the body arrives */
    const char *id;
    const char *target; /* as sent, with the query */
    const char *method, *path;
    const struct route *route; /* NULL until one matches */
    const char *argument;      /* what the route's * matched */
    struct buffer *body;
    bool body_unread; /* the reply went out before the body came in */

    bool by_token;     /* the bearer token opened the route */
    double expires_in; /* seconds left to a signed URL; INFINITY if there is no limit */

    struct error error;
    struct MHD_Response *response;
    int status;
    size_t reply_size;
    const char *effect, *format, *cache; /* for the log; NULL where they do not apply */
};

/* NULL if the request has no such header. */
const char *exchange_header(const struct exchange *exchange, const char *name);

/* GET or HEAD. */
bool exchange_only_reads(const struct exchange *exchange);

/* Lasts until the deadline, or until the client hangs up. */
struct patience exchange_patience(struct exchange *exchange);

int exchange_socket(const struct exchange *exchange);
