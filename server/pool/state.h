/* The pool's books, all guarded by its lock. Private to pool/. */
#pragma once

#include "pool/message.h"
#include "pool/relay.h"

#include <pthread.h>
#include <sys/types.h>

/* One call of pool_render. Lives on the caller's stack. */
struct task {
    struct task *next; /* in order of arrival */
    enum priority priority;
    double arrived, deadline;
    bool started, finished; /* a screening does not start it */
    pthread_cond_t on_finish;

    enum step step; /* still, fit, plan, piece or join */
    uint64_t pass;
    /* As it is now, and as the pass found it: a fit that is done again must not build on its own probes. */
    struct attempt attempt, opening_attempt;
    struct files files;
    struct pass_shape shape;
    bool *claimed; /* by piece */
    int pieces_done, splice_count;
    struct relay relay;
    const struct seat *drawer; /* the last to relay a frame */
    double progress;

    struct rendered *rendered;
    struct error *error; /* ERROR_NONE on success */
};

/* A command that has not been answered. `task` is NULL if there is none, or if its caller has left. */
struct errand {
    enum step step;
    struct task *task;
    int frame, span; /* as in the command */
};

/* The frame that a worker means to encode next, and which way it goes on from there. */
struct course {
    int frame;
    enum { BACKWARDS = -1, NO_DIRECTION, FORWARDS } direction;
};

struct seat {
    pid_t pid; /* 0 while the seat is empty */
    int socket;
    struct errand running, paused;
    uint64_t pass;        /* the one that the worker holds, or 0 */
    struct course course; /* in that pass */
    int drawn_ahead;      /* frames of that course, before the plan was there */
    bool ready, retiring;
    double last_word;    /* when it last got a command or sent a report */
    double kill_at;      /* unless it reports first; 0 for never */
    double rest_at;      /* when to drop the pass, once that has ended; otherwise 0 */
    double stills_since; /* when its unbroken run of stills began; 0 outside one */
};

struct pool {
    struct pool_config config;
    pthread_mutex_t lock;
    pthread_t thread;
    int wake; /* an eventfd that interrupts the thread's poll */
    bool stopping;
    struct seat *seats; /* one more than there are workers, so that a replacement can warm up first */
    int seat_count;
    double spawn_after;
    struct task *tasks;
    uint64_t last_pass;
    struct error startup_failure;
    struct pool_status status; /* the counters and the renderer */
};

/* task.c: what reports do to a task. */
void task_begin_pass(struct pool *pool, struct task *task, enum step step);
void task_finish(struct pool *pool, struct task *task, const struct error *failure);
void task_take_report(struct pool *pool, struct errand errand, const struct report *report,
                      struct files *files);

/* schedule.c: gives every worker that can take a command the most urgent one. */
void schedule_all(struct pool *pool);
int schedule_queued(const struct pool *pool, enum priority lowest);

/* seat.c: workers' lives. */
void seat_command(struct pool *pool, struct seat *seat, struct errand errand);
void seat_listen(struct pool *pool, struct seat *seat);
void seat_vacate(struct seat *seat);
void seats_tend(struct pool *pool);
bool seat_is_answering(const struct seat *seat);
