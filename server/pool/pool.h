/*
 * Worker processes, and the queue before them. Workers are given one step at a time (see render/render.h), so
 * idle ones join a running animation and a still goes in between two frames. Thread-safe.
 */
#pragma once

#include "base/blob.h"
#include "base/patience.h"
#include "render/render.h"

struct pool;

struct pool_config {
    int workers;
    int queue; /* direct requests that may wait */
    enum gl_device device;
    size_t worker_memory; /* bytes */
    bool warm;            /* compile every shader before reporting ready */
};

enum priority { PRIORITY_STILL, PRIORITY_ANIMATION, PRIORITY_JOB };

struct rendered {
    struct render_facts facts;
    double seconds[PHASE_COUNT]; /* summed over the workers; the waiting is that before the first step */
    bool crashed;                /* a worker died on it; set even though the call failed */
};

struct pool_status {
    int ready;  /* workers that are warm and answering */
    int busy;   /* of those */
    int queued; /* renders that no worker has started */
    long crashes, recycled;
    char renderer[128];
};

/* Starts the workers without waiting for them. They are killed with the arena, once no call is under way. */
struct pool *pool_start(struct arena *arena, const struct pool_config *config, struct error *error);

/* Fails if a worker could not start, and says why. */
bool pool_startup_holds(struct pool *pool, struct error *error);

/* The priority of a direct request. */
enum priority pool_priority_of(const struct request *request);

/* Blocks until there is a result, which the caller releases. Fails with busy if the queue is full. */
struct blob *pool_render(struct pool *pool, const struct order *order, enum priority priority,
                         const struct patience *patience, struct rendered *rendered, struct error *error);

struct pool_status pool_status(struct pool *pool);
