/* Moves a task through its steps as workers report. */
#include "base/clock.h"
#include "base/descriptor.h"
#include "base/memfile.h"
#include "pool/state.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

/* Seconds that a worker gets to end a step that nobody waits for, before it is killed. */
static const double GRACE = 2, GRACE_PAST_DEADLINE = 0.25;

/* Seconds that workers keep a finished pass, so that freeing its memory does not hold up the reply. */
static const double REST_DELAY = 0.02;

static void abandon_errands(struct pool *pool, const struct task *task)
{
    double now = clock_now();
    for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->pass && seat->pass == task->pass)
            seat->rest_at = now + REST_DELAY;
        if (seat->paused.task == task)
            seat->paused.task = NULL;
        if (seat->running.task == task) {
            seat->running.task = NULL;
            seat->kill_at = CLAMP(task->deadline, now + GRACE_PAST_DEADLINE, now + GRACE);
        }
    }
}

void task_finish(struct pool *pool, struct task *task, const struct error *failure)
{
    if (task->finished)
        return;
    struct task **link = &pool->tasks;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    abandon_errands(pool, task);
    if (failure)
        *task->error = *failure;
    task->finished = true;
    pthread_cond_signal(&task->on_finish);
}

static bool renew_file(struct task *task, int which, struct error *error)
{
    int *file = &task->files.of[which];
    descriptor_close(file);
    *file = memfile_new(error);
    return *file >= 0;
}

void task_begin_pass(struct pool *pool, struct task *task, enum step step)
{
    struct error failure = { .code = ERROR_RENDER_FAILED };
    abandon_errands(pool, task);
    task->step = step;
    task->pass = ++pool->last_pass;
    task->attempt = task->opening_attempt;
    task->pieces_done = 0;
    relay_free(&task->relay);
    descriptor_close(&task->files.of[FILE_FIT]);
    descriptor_close(&task->files.of[FILE_PLAN]);
    descriptor_close(&task->files.of[FILE_SLOTS]);
    if (!renew_file(task, FILE_RESULT, &failure) ||
        (step == STEP_FIT && !renew_file(task, FILE_PIECES, &failure)))
        task_finish(pool, task, &failure);
}

static void keep_file(struct task *task, struct files *files, int which)
{
    task->files.of[which] = files->of[which];
    files->of[which] = -1;
}

static void take_fit_report(struct task *task, const struct report *report, struct files *files)
{
    keep_file(task, files, FILE_FIT);
    task->attempt = report->attempt;
    task->shape = report->shape;
    free(task->claimed);
    task->claimed = arena_require(calloc((size_t)task->shape.piece_count + 1, sizeof(bool)));
    fcntl(task->files.of[FILE_PIECES], F_SETFL, O_APPEND);
    task->step = STEP_PLAN;
}

static void take_plan_report(struct pool *pool, struct task *task, struct files *files)
{
    keep_file(task, files, FILE_PLAN);
    task->relay = relay_new(&task->shape, pool->config.workers);
    task->drawer = NULL;
    task->step = task->shape.piece_count ? STEP_PIECE : STEP_JOIN;
    struct error failure;
    if (task->shape.relays && !renew_file(task, FILE_SLOTS, &failure))
        task_finish(pool, task, &failure);
}

static void take_success(struct pool *pool, struct errand errand, const struct report *report,
                         struct files *files)
{
    struct task *task = errand.task;
    if (errand.step == STEP_FIT) {
        take_fit_report(task, report, files);
    } else if (errand.step == STEP_PLAN) {
        take_plan_report(pool, task, files);
    } else if (errand.step == STEP_PIECE) {
        task->progress = fmax(task->progress, (double)task->pieces_done / task->shape.piece_count);
        task->pieces_done += report->done;
        if (task->relay.batch.pieces)
            relay_finish_piece(&task->relay, errand.frame);
        if (task->pieces_done == task->shape.piece_count)
            task->step = STEP_JOIN;
    } else if (errand.step == STEP_RELAY) {
        relay_deliver(&task->relay, errand.frame, LESSER(report->done, errand.span));
    } else if (errand.step == STEP_JOIN && report->join.again) {
        task->opening_attempt = report->attempt;
        task_begin_pass(pool, task, STEP_FIT);
    } else if (errand.step != STEP_AHEAD) {
        task->splice_count = report->join.splice_count;
        task->rendered->facts = report->facts;
        task_finish(pool, task, NULL);
    }
}

void task_take_report(struct pool *pool, struct errand errand, const struct report *report,
                      struct files *files)
{
    struct task *task = errand.task;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        task->rendered->seconds[phase] += report->seconds[phase];
    switch (report->outcome) {
    case OUTCOME_DONE:
        take_success(pool, errand, report, files);
        break;
    case OUTCOME_PAUSED:
        if (errand.step == STEP_JOIN) {
            task->progress = fmax(task->progress, report->pause.share);
            relay_want(&task->relay, report->pause.frame);
        }
        break;
    case OUTCOME_NOT_STILL:
        task->priority = GREATER(task->priority, PRIORITY_ANIMATION);
        task->started = false; /* it is back in the queue, and counts towards its length */
        task_begin_pass(pool, task, STEP_FIT);
        break;
    default:
        task_finish(pool, task, &report->error);
    }
}
