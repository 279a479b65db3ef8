/* Renders that are stored first and run in the background, by any instance that shares the store.
 * Thread-safe. */
#pragma once

#include "fetch/remote.h"
#include "jobs/job.h"
#include "pool/pool.h"

struct jobs;

struct jobs_config {
    const char *store; /* a path or a redis:// URL; NULL for the XDG state folder */
    size_t store_size; /* bytes */
    double timeout;    /* seconds for one run */
    double ttl;        /* seconds that a finished job is kept */
    const char *webhook_secret, *allowed_webhooks;
    struct render_limits limits;
    int runners; /* jobs that run at once */
};

/* Fails only on a bad setting: a store that is down is tried again and again. Ends with the arena. */
struct jobs *jobs_start(struct arena *arena, const struct jobs_config *config, struct pool *pool,
                        struct remote *remote, struct error *error);

const struct jobs_config *jobs_config(const struct jobs *jobs);

/* Takes no more jobs. One that is still running when the arena is freed goes back into the queue. */
void jobs_drain(struct jobs *jobs);
bool jobs_are_idle(const struct jobs *jobs);

/* Texts are empty where they were not given. */
struct job_submission {
    const struct binding *binding;
    struct local_sources sources;
    const char *webhook, *metadata, *idempotency_key;
};

/* Returns once the job is on disk. `job` is the earlier one if the idempotency key has been used. */
bool jobs_submit(struct jobs *jobs, struct arena *arena, const struct job_submission *submission,
                 struct job *job, struct error *error);

/* Fails with not_found. */
bool jobs_get(struct jobs *jobs, struct arena *arena, const char *id, struct job *job, struct error *error);

/* Of a job that is done. */
bool jobs_read_result(struct jobs *jobs, struct arena *arena, const struct job *job, struct extent extent,
                      struct bytes *result, struct error *error);

/* Updates `job`, which may turn out to have finished first. */
bool jobs_cancel(struct jobs *jobs, struct arena *arena, struct job *job, struct error *error);

bool jobs_remove(struct jobs *jobs, const struct job *job, struct error *error);

/* How many jobs this instance has ended in a state. */
long jobs_ended(const struct jobs *jobs, enum job_state state);
