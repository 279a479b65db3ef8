/* The HTTP front. Each connection has a thread, which blocks while its request is fetched and rendered. */
#pragma once

#include "jobs/jobs.h"

struct server;

struct server_config {
    const char *bind;
    int port; /* 0 for any free one */
    int max_connections;
    double timeout;        /* seconds for a render, waiting included */
    double client_timeout; /* seconds for a client to send its headers, and slack on a body */
    size_t max_body, max_held, cache_size;
    int ttl; /* seconds */
    struct render_limits limits;
    /* Each may be NULL. */
    const char *token, *signing_keys, *allow_origin, *file_root;
};

/* What the server works with. All of it outlasts the server. */
struct services {
    struct pool *pool;
    int workers;
    struct remote *remote;
    struct jobs *jobs;
};

/* Listens and serves until the arena is freed. */
struct server *server_start(struct arena *arena, const struct server_config *config,
                            const struct services *services, struct error *error);

/* Such as http://127.0.0.1:8080 */
const char *server_url(const struct server *server);

/* Lets /health pass from now on. */
void server_declare_ready(struct server *server);

/* Fails /health and refuses new work from now on. */
void server_drain(struct server *server);

bool server_is_idle(const struct server *server);

/* Cuts off clients that are too slow. Call it a few times a second. */
void server_tend(struct server *server);
