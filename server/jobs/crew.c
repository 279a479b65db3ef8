#include "jobs/crew.h"

#include "base/clock.h"

#include <pthread.h>
#include <stdatomic.h>

struct crew {
    crew_work *work;
    void *context;
    double interval;
    pthread_t *threads;
    int thread_count;

    pthread_mutex_t lock;
    pthread_cond_t on_wake;
    unsigned long wakes; /* so that one that comes while a thread is looking is not missed */
    bool dismissed, has_lookout;
    atomic_int working;
    atomic_bool leaving;
};

/* One resting thread keeps the time for all, so that an idle crew costs the same whatever its size. */
static void rest(struct crew *crew)
{
    if (crew->has_lookout) {
        pthread_cond_wait(&crew->on_wake, &crew->lock);
        return;
    }
    struct timespec until = clock_timespec(clock_now() + crew->interval);
    crew->has_lookout = true;
    pthread_cond_clockwait(&crew->on_wake, &crew->lock, CLOCK_MONOTONIC, &until);
    crew->has_lookout = false;
}

static void *run_thread(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->dismissed) {
        unsigned long wakes = crew->wakes;
        crew->working++;
        pthread_mutex_unlock(&crew->lock);
        struct arena *scratch = arena_new();
        bool found = crew->work(crew, crew->context, scratch);
        arena_free(scratch);
        pthread_mutex_lock(&crew->lock);
        crew->working--;
        if (!found && wakes == crew->wakes && !crew->dismissed)
            rest(crew);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void join_threads(void *crew)
{
    struct crew *self = crew;
    self->leaving = true;
    crew_dismiss(self);
    for (int i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
}

struct crew *crew_start(struct arena *arena, int threads, double interval, crew_work *work, void *context,
                        struct error *error)
{
    struct crew *crew = ARENA_NEW(arena, struct crew);
    *crew = (struct crew){ .work = work,
                           .context = context,
                           .interval = interval,
                           .threads = ARENA_ARRAY(arena, pthread_t, threads),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .on_wake = PTHREAD_COND_INITIALIZER };
    arena_defer(arena, join_threads, crew);
    for (; crew->thread_count < threads; crew->thread_count++) {
        if (pthread_create(&crew->threads[crew->thread_count], NULL, run_thread, crew) != 0) {
            error_record(error, ERROR_RENDER_FAILED, "", "A thread for jobs cannot be started.");
            return NULL;
        }
    }
    return crew;
}

void crew_wake(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->wakes++;
    pthread_cond_signal(&crew->on_wake);
    pthread_mutex_unlock(&crew->lock);
}

void crew_dismiss(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->on_wake);
    pthread_mutex_unlock(&crew->lock);
}

bool crew_is_idle(struct crew *crew)
{
    return crew->working == 0;
}

bool crew_is_leaving(struct crew *crew)
{
    return crew->leaving;
}
