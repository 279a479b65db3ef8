/* A render request as HTTP spells it: a query, and a body that is JSON, a picture or multipart. */
#pragma once

#include "http/exchange.h"
#include "http/multipart.h"
#include "param/bind.h"

struct submission {
    cJSON *pairs, *body; /* both objects; a route may take its own fields out of them before binding */
    struct part parts[MULTIPART_MOST_PARTS]; /* the pictures that came with it */
    int part_count;
};

/* Ends with the exchange; NULL on failure. */
struct submission *submission_read(struct exchange *exchange);

/* Binds the request and refuses what is plainly over `limits`, or has no room to wait in. */
struct binding *submission_bind(struct exchange *exchange, const struct submission *submission,
                                const struct render_limits *limits);

struct local_sources submission_sources(const struct exchange *exchange, const struct submission *submission);
