/* The pool's thread, and the calls that other threads make. */
#include "base/clock.h"
#include "base/descriptor.h"
#include "base/memfile.h"
#include "pool/state.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Milliseconds between looks at the clock when no worker speaks. */
enum { TENDING_INTERVAL = 100 };

static void *run_thread(void *argument)
{
    struct pool *pool = argument;
    struct pollfd *watched = arena_require(calloc((size_t)pool->seat_count + 1, sizeof *watched));
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        seats_tend(pool);
        schedule_all(pool);
        for (int i = 0; i <= pool->seat_count; i++)
            watched[i] =
                (struct pollfd){ i < pool->seat_count ? pool->seats[i].socket : pool->wake, POLLIN, 0 };
        pthread_mutex_unlock(&pool->lock);
        poll(watched, (nfds_t)pool->seat_count + 1, TENDING_INTERVAL);
        pthread_mutex_lock(&pool->lock);
        for (int i = 0; i < pool->seat_count; i++)
            if (watched[i].revents)
                seat_listen(pool, &pool->seats[i]);
    }
    for (int i = 0; i < pool->seat_count; i++)
        seat_vacate(&pool->seats[i]);
    pthread_mutex_unlock(&pool->lock);
    free(watched);
    return NULL;
}

static void stop(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    eventfd_write(pool->wake, 1);
    pthread_join(pool->thread, NULL);
    close(pool->wake);
}

struct pool *pool_start(struct arena *arena, const struct pool_config *config, struct error *error)
{
    struct pool *pool = ARENA_NEW(arena, struct pool);
    *pool = (struct pool){
        .config = *config,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .wake = eventfd(0, EFD_CLOEXEC),
        .seats = ARENA_ARRAY(arena, struct seat, config->workers + 1),
        .seat_count = config->workers + 1,
    };
    for (int i = 0; i < pool->seat_count; i++)
        pool->seats[i].socket = -1;
    if (pool->wake < 0 || pthread_create(&pool->thread, NULL, run_thread, pool) != 0) {
        descriptor_close(&pool->wake);
        error_record(error, ERROR_RENDER_FAILED, "", "The pool's thread cannot be started.");
        return NULL;
    }
    arena_defer(arena, stop, pool);
    return pool;
}

bool pool_startup_holds(struct pool *pool, struct error *error)
{
    pthread_mutex_lock(&pool->lock);
    bool holds = pool->startup_failure.code == ERROR_NONE;
    if (!holds)
        *error = pool->startup_failure;
    pthread_mutex_unlock(&pool->lock);
    return holds;
}

enum priority pool_priority_of(const struct request *request)
{
    return request_makes_still(request, false) ? PRIORITY_STILL : PRIORITY_ANIMATION;
}

/* Renders that would wait if one more came: those not started, less the workers about to be free for them. */
static int waiting_after_one_more(const struct pool *pool)
{
    int waiting = schedule_queued(pool, PRIORITY_ANIMATION) + 1;
    for (const struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++)
        waiting -= seat->ready && !seat->running.task && !seat->paused.task;
    return waiting;
}

static bool enqueue(struct pool *pool, struct task *task)
{
    int waiting = waiting_after_one_more(pool);
    if (task->priority != PRIORITY_JOB && waiting > pool->config.queue)
        return error_set(task->error, ERROR_BUSY,
                         "%d renders are already waiting (FXD_QUEUE). Try again shortly.",
                         pool->config.queue);
    struct task **end = &pool->tasks;
    while (*end)
        end = &(*end)->next;
    *end = task;
    /*
     * A job may be a still too; its worker says if it is not. An animation that has to wait is screened by
     * the same step, which reads its pictures' headers, so that a bad one is refused now and not after the
     * wait.
     */
    task_begin_pass(pool, task, task->priority == PRIORITY_ANIMATION && waiting <= 0 ? STEP_FIT : STEP_STILL);
    schedule_all(pool);
    return true;
}

/* Called with the lock held, which it lets go of while it waits or asks. */
static void await(struct pool *pool, struct task *task, const struct patience *patience)
{
    while (!task->finished) {
        struct timespec until = clock_timespec(fmin(clock_now() + PATIENCE_INTERVAL, patience->deadline));
        pthread_cond_clockwait(&task->on_finish, &pool->lock, CLOCK_MONOTONIC, &until);
        if (task->finished)
            return;
        double progress = task->progress;
        struct error failure;
        pthread_mutex_unlock(&pool->lock);
        bool holds = patience_holds(patience, progress, &failure);
        pthread_mutex_lock(&pool->lock);
        if (!holds)
            task_finish(pool, task, &failure);
    }
}

static struct blob *map_result(const struct task *task, struct error *error)
{
    int file = task->files.of[FILE_RESULT], pieces = task->files.of[FILE_PIECES];
    if (!memfile_seal(file, error))
        return NULL;
    if (task->splice_count == 0)
        return blob_map(file, error);
    return memfile_seal(pieces, error) ? blob_map_spliced(file, pieces, task->splice_count, error) : NULL;
}

struct blob *pool_render(struct pool *pool, const struct order *order, enum priority priority,
                         const struct patience *patience, struct rendered *rendered, struct error *error)
{
    struct error failure = { 0 };
    struct task task = {
        .priority = priority,
        .arrived = clock_now(),
        .deadline = patience->deadline,
        .on_finish = PTHREAD_COND_INITIALIZER,
        .files = NO_FILES,
        .rendered = rendered,
        .error = &failure,
    };
    *rendered = (struct rendered){ 0 };
    task.files.of[FILE_ORDER] = order_pack(order, &failure);
    pthread_mutex_lock(&pool->lock);
    if (!failure.code && enqueue(pool, &task))
        await(pool, &task, patience);
    pthread_mutex_unlock(&pool->lock);

    struct blob *result = failure.code ? NULL : map_result(&task, &failure);
    files_close(&task.files);
    free(task.claimed);
    relay_free(&task.relay);
    if (!result)
        *error = failure;
    return result;
}

struct pool_status pool_status(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct pool_status status = pool->status;
    status.queued = schedule_queued(pool, PRIORITY_JOB);
    for (const struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        status.ready += seat_is_answering(seat);
        status.busy += seat_is_answering(seat) && (seat->running.task || seat->paused.task);
    }
    status.ready = LESSER(status.ready, pool->config.workers);
    pthread_mutex_unlock(&pool->lock);
    return status;
}
