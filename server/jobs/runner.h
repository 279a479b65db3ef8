/* What the job service's two halves share: jobs.c answers callers, and runner.c renders. Private to jobs/. */
#pragma once

#include "jobs/crew.h"
#include "jobs/jobs.h"
#include "jobs/webhooks.h"

struct jobs {
    struct jobs_config config;
    struct store *store;
    struct pool *pool;
    struct remote *remote;
    struct webhooks *webhooks;
    struct crew *runners;
    atomic_long ended[JOB_CANCELLED + 1];
    atomic_bool store_is_down; /* so that an outage is logged once */
};

/* Runs the next job, if one is due. */
crew_work runner_take_next;

/* Stores the job's end in `state`, and queues its webhook. Does nothing if it has ended already. */
bool runner_end_job(struct jobs *jobs, struct arena *arena, struct job *job, enum job_state state,
                    struct bytes result, struct error *error);
