/*
 * Where jobs are kept: their records, and two queues of leased messages. Any number of threads and instances
 * may share a store. Each operation is atomic and may safely be repeated, and fails with store_unavailable
 * unless it says otherwise. What an operation returns lasts as long as the arena that it is given.
 */
#pragma once

#include "jobs/job.h"

enum { STORE_VERSION = 1 };

#define QUEUE_JOBS "jobs"         /* a message is a job's id */
#define QUEUE_WEBHOOKS "webhooks" /* a message is what webhook_message made */

struct ticket {
    const char *queue;
    const char *entry; /* NULL if the queue had nothing due */
    const char *message;
    int deliveries; /* this one included */
};

struct store {
    const struct store_operations *does;
    size_t most_bytes;
};

struct store_operations {
    /*
     * Durably adds a job and queues it. `*id` is the job's own, or that of the job that already has `key`, if
     * that is not empty; then nothing is added. Leaves `*id` NULL if the store is over its size.
     */
    bool (*add)(struct store *store, struct arena *arena, const struct job *job, const char *key,
                struct bytes input, const char **id, struct error *error);
    /* Leaves `job->id` NULL if there is no such job. */
    bool (*get)(struct store *store, struct arena *arena, const char *id, struct job *job,
                struct error *error);
    /* The job's state, and what lies within `extent` of its input or, once it is finished, its result. */
    bool (*read)(struct store *store, struct arena *arena, const char *id, struct extent extent,
                 struct bytes *content, enum job_state *state, struct error *error);
    /* Writes a job's state, progress and crashes. `*changed` is false if it is finished or gone. */
    bool (*update)(struct store *store, const struct job *job, bool *changed, struct error *error);
    /* Durably ends an unfinished job, and with it queues `notice` for a webhook unless that is empty. */
    bool (*finish)(struct store *store, const struct job *job, struct bytes result, const char *notice,
                   bool *changed, struct error *error);
    bool (*remove)(struct store *store, const char *id, struct error *error);
    /* Removes the jobs that finished before this Unix time. */
    bool (*sweep)(struct store *store, double before, struct error *error);

    /* Takes the oldest message that is due, and hides it for `lease` seconds. */
    bool (*take)(struct store *store, struct arena *arena, double lease, struct ticket *ticket,
                 struct error *error);
    /* Makes the message due `seconds` from now, at most STORE_LONGEST_DELAY. */
    bool (*postpone)(struct store *store, const struct ticket *ticket, double seconds, struct error *error);
    /* Removes the message for good. */
    bool (*settle)(struct store *store, const struct ticket *ticket, struct error *error);
};

enum { STORE_LONGEST_DELAY = 3600 /* seconds */ };

/* Bytes. Redis takes no value over 512 MiB, and SQLite none over 1 GB. */
enum { STORE_LARGEST_RESULT = 500 << 20 };

/* Neither touches its store yet, and each tries again on every operation. They end with the arena. */
struct store *sqlite_store_new(struct arena *arena, const char *path, struct error *error);
struct store *redis_store_new(struct arena *arena, const char *url, struct error *error);
