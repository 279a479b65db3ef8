/* fxd serve */
#include "base/clock.h"
#include "base/log.h"
#include "base/process.h"
#include "cli/commands.h"

#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* Seconds between looks at the server: closely while it starts or drains, and at leisure in between. */
static const double CLOSE_WATCH = 0.01, EASY_WATCH = 0.2;

enum { KEPT_HEAP = 6 << 20 /* bytes */ };

static void prepare_process(const sigset_t *stop_signals)
{
    /* Blocked before any thread starts, so that only sigtimedwait sees them. */
    sigprocmask(SIG_BLOCK, stop_signals, NULL);
    /* Workers run as the same user; this keeps them out of this process's memory and environment. */
    if (!SANITIZED)
        prctl(PR_SET_DUMPABLE, 0);
    /* With a thread for each connection, freed uploads would otherwise stay spread over many heaps. */
    mallopt(M_ARENA_MAX, 2);
    /* An ordinary photograph is uploaded into memory that the last one left, without page faults. */
    process_keep_heap(KEPT_HEAP);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

/* Returns whether a signal asked the server to stop. */
static bool tend_and_wait(struct server *server, const sigset_t *stop_signals, double seconds)
{
    server_tend(server);
    struct timespec pause = clock_timespec(seconds);
    return sigtimedwait(stop_signals, NULL, &pause) > 0;
}

static void announce(struct server *server, const struct services *services, double began)
{
    struct pool_status pool = pool_status(services->pool);
    const struct log_field fields[] = {
        { "url", server_url(server), 0 },
        { "renderer", pool.renderer, 0 },
        { "workers", NULL, pool.ready },
        { "ms", NULL, (int)((clock_now() - began) * 1000) },
    };
    server_declare_ready(server);
    log_event(LOG_LEVEL_INFO, "ready", fields, COUNT_OF(fields));
    printf(
        "fxd is ready. Open the playground at %s/ or try\n  %s/v1/render?source=sample:poster&effect=tear\n",
        server_url(server), server_url(server));
    fflush(stdout);
}

/* Jobs get as long as a direct render would, and then go back into the queue. A second signal ends the wait.
 */
static void drain(struct server *server, struct jobs *jobs, double job_grace, const sigset_t *stop_signals)
{
    log_printf(LOG_LEVEL_INFO, "draining");
    server_drain(server);
    jobs_drain(jobs);
    double until = clock_now() + job_grace;
    while ((!server_is_idle(server) || (!jobs_are_idle(jobs) && clock_now() < until)) &&
           !tend_and_wait(server, stop_signals, CLOSE_WATCH))
        continue;
}

static bool serve(struct server *server, const struct services *services, const sigset_t *stop_signals,
                  struct error *error)
{
    double began = clock_now();
    bool stopping = false;
    log_event(LOG_LEVEL_INFO, "listening", &(struct log_field){ "url", server_url(server), 0 }, 1);
    while (!stopping && pool_status(services->pool).ready < services->workers) {
        if (!pool_startup_holds(services->pool, error))
            return false;
        stopping = tend_and_wait(server, stop_signals, CLOSE_WATCH);
    }
    if (!stopping)
        announce(server, services, began);
    while (!stopping)
        stopping = tend_and_wait(server, stop_signals, EASY_WATCH);
    return true;
}

bool command_serve(struct arena *arena, struct words words, struct error *error)
{
    struct settings *settings = settings_read(arena, &words, error);
    if (!settings || !command_expect_no_more(words, error))
        return false;
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    prepare_process(&stop_signals);

    settings->pool.warm = true;
    struct services services = { .workers = settings->pool.workers };
    if (!(services.remote = remote_new(arena, &settings->remote, error)) ||
        !(services.pool = pool_start(arena, &settings->pool, error)) ||
        !(services.jobs = jobs_start(arena, &settings->jobs, services.pool, services.remote, error)))
        return false;
    struct server *server = server_start(arena, &settings->server, &services, error);
    if (!server || !serve(server, &services, &stop_signals, error))
        return false;
    drain(server, services.jobs, settings->server.timeout, &stop_signals);
    return true;
}
