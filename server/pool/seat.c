/* Starts, commands, hears, replaces and buries workers. */
#include "base/clock.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "pool/course.h"
#include "pool/sandbox.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* All in seconds. */
static const double RESPAWN_DELAY = 0.5; /* after a worker failed to start */
static const double LONGEST_START = 120; /* with a cold shader cache on a crowded machine */
static const double CHECK_INTERVAL = 1;  /* between signs of life asked of an idle worker */
static const double CHECK_PATIENCE =
    2; /* before a worker that owes one counts as stuck; at thrice, it is killed */
static const double STEP_PATIENCE = 15; /* the same for a step, which only its deadline ends */

void seat_command(struct pool *pool, struct seat *seat, struct errand errand)
{
    enum step step = errand.step;
    const struct task *task = errand.task;
    struct command command = {
        .step = step, .frame = errand.frame, .span = errand.span, .config = pool->config
    };
    if (task) {
        command.pass = task->pass;
        command.attempt = task->attempt;
        command.slot_count = task->relay.slot_count;
        command.relayed = relay_holds_wanted(&task->relay);
    }
    seat->running = errand;
    seat->last_word = clock_now();
    seat->kill_at = step == STEP_START                       ? seat->last_word + LONGEST_START
                    : step == STEP_REST || step == STEP_STOP ? seat->last_word + 3 * CHECK_PATIENCE
                                                             : 0;
    /* On failure the socket reads as closed, and seat_listen deals with it. */
    if (!message_send(seat->socket, &command, sizeof command,
                      task && step != STEP_GO_ON ? task->files : NO_FILES))
        kill(seat->pid, SIGKILL);
}

bool seat_is_answering(const struct seat *seat)
{
    double patience = seat->running.step == STEP_REST ? CHECK_PATIENCE : STEP_PATIENCE;
    return seat->ready && (!seat->running.step || clock_now() - seat->last_word < patience);
}

static int reap(struct seat *seat)
{
    int status = 0;
    /* The worker leads a process group, which holds any ffmpeg that it started. */
    kill(-seat->pid, SIGKILL);
    waitpid(seat->pid, &status, 0);
    descriptor_close(&seat->socket);
    *seat = (struct seat){ .socket = -1 };
    return status;
}

void seat_vacate(struct seat *seat)
{
    if (seat->pid)
        reap(seat);
}

static void fail_start(struct pool *pool, const struct error *failure)
{
    pool->startup_failure = *failure;
    pool->spawn_after = clock_now() + RESPAWN_DELAY;
}

/* `reason` is NULL unless the pool killed the worker. */
static struct error explain_death(const struct pool *pool, const struct seat *dead, int status,
                                  const char *reason)
{
    struct error failure;
    const char *doing = dead->ready ? "" : " while starting";
    if (WIFEXITED(status) && WEXITSTATUS(status) == WORKER_OUT_OF_MEMORY)
        error_record(&failure, ERROR_OVER_LIMIT, "",
                     "A worker ran out of memory%s; the limit is %zu bytes (FXD_WORKER_MEMORY).", doing,
                     pool->config.worker_memory);
    else
        error_record(&failure, ERROR_RENDER_FAILED, "", "A worker died%s (%s).", doing,
                     reason                ? reason
                     : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                           : "it exited");
    return failure;
}

/* The running task takes the blame. One that was only paused on this worker starts its pass again. */
static void bury(struct pool *pool, struct seat *seat, const char *reason)
{
    struct seat dead = *seat;
    struct error failure = explain_death(pool, &dead, reap(seat), reason);
    log_printf(LOG_LEVEL_WARNING, "Worker %d is being replaced. %s", dead.pid, failure.detail);
    pool->status.crashes++;
    if (!dead.ready)
        fail_start(pool, &failure);
    if (dead.running.task) {
        dead.running.task->rendered->crashed = failure.code == ERROR_RENDER_FAILED;
        task_finish(pool, dead.running.task, &failure);
    }
    if (dead.paused.task && !dead.paused.task->finished)
        task_begin_pass(pool, dead.paused.task, STEP_FIT);
}

/* A worker reads strangers' files, so what it says is not trusted to be well formed. */
static void make_safe(struct report *report)
{
    report->error.detail[sizeof report->error.detail - 1] = '\0';
    report->error.pointer[sizeof report->error.pointer - 1] = '\0';
    report->facts.adjustments.text[sizeof report->facts.adjustments.text - 1] = '\0';
    report->renderer[sizeof report->renderer - 1] = '\0';
    report->shape.piece_count = GREATER(report->shape.piece_count, 0);
    report->shape.batch.frames = CLAMP(report->shape.batch.frames, 1, UINT16_MAX);
    report->shape.batch.pieces = GREATER(report->shape.batch.pieces, 0);
    report->facts.format = LESSER(report->facts.format, FORMAT_COUNT - 1);
    if (report->error.code == ERROR_NONE || report->error.code >= ERROR_CODE_COUNT)
        report->error.code = ERROR_RENDER_FAILED;
}

static void take_start_report(struct pool *pool, struct seat *seat, const struct report *report)
{
    if (report->outcome != OUTCOME_DONE) {
        fail_start(pool, &report->error);
        seat_vacate(seat);
        return;
    }
    seat->ready = true;
    pool->startup_failure.code = ERROR_NONE;
    memcpy(pool->status.renderer, report->renderer, sizeof report->renderer);
}

static bool is_busy_replacing(const struct pool *pool)
{
    for (int i = 0; i < pool->seat_count; i++)
        if (pool->seats[i].retiring)
            return true;
    return false;
}

void seat_listen(struct pool *pool, struct seat *seat)
{
    struct report report;
    struct files files;
    if (!message_receive(seat->socket, &report, sizeof report, &files)) {
        bury(pool, seat, NULL);
        return;
    }
    make_safe(&report);
    struct errand errand = seat->running;
    seat->running = (struct errand){ 0 };
    seat->last_word = clock_now();
    seat->kill_at = 0;
    if (report.outcome == OUTCOME_PAUSED)
        seat->paused = errand;
    if (report.grown && !is_busy_replacing(pool))
        seat->retiring = true;
    if (errand.step == STEP_PIECE && errand.span && errand.task)
        report.done = course_settle(seat, errand, report.done);
    if (errand.step == STEP_START)
        take_start_report(pool, seat, &report);
    else if (errand.task)
        task_take_report(pool, errand, &report, &files);
    files_close(&files);
    /* Whoever finishes the last piece joins at once: it has the plan, and it cannot die unnoticed in between.
     */
    if (errand.task && !errand.task->finished && errand.task->step == STEP_JOIN &&
        (errand.step == STEP_PIECE || errand.step == STEP_PLAN))
        seat_command(pool, seat, (struct errand){ .step = STEP_JOIN, .task = errand.task });
}

static void spawn(struct pool *pool, struct seat *seat)
{
    struct error failure;
    pid_t pid;
    seat->socket = sandbox_spawn(&pid, &failure);
    if (seat->socket < 0) {
        fail_start(pool, &failure);
        return;
    }
    seat->pid = pid;
    seat_command(pool, seat, (struct errand){ .step = STEP_START });
}

void seats_tend(struct pool *pool)
{
    int staying = 0, ready = 0;
    for (const struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        staying += seat->pid && !seat->retiring;
        ready += seat->ready && !seat->retiring;
    }
    double now = clock_now();
    for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        bool empty_handed = seat->ready && !seat->running.step && !seat->paused.step && !seat->pass;
        if (!seat->pid && staying < pool->config.workers && now >= pool->spawn_after) {
            spawn(pool, seat);
            staying++;
        } else if (seat->kill_at > 0 && now >= seat->kill_at) {
            bury(pool, seat, "it did not answer in time");
        } else if (seat->retiring && ready == pool->config.workers && !seat->running.step &&
                   !seat->paused.step) {
            pool->status.recycled++;
            seat_vacate(seat);
        } else if (empty_handed && now - seat->last_word > CHECK_INTERVAL) {
            seat_command(pool, seat, (struct errand){ .step = STEP_REST });
        }
    }
}
