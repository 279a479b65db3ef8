/* Decides what each worker does next. */
#include "base/clock.h"
#include "pool/course.h"

#include <limits.h>

/* Seconds of stills in a row after which a worker gives an animation one step, so that a stream cannot starve
 * it. */
static const double LONGEST_RUN_OF_STILLS = 0.05;

static bool is_screening(const struct task *task)
{
    return task->priority == PRIORITY_ANIMATION && task->step == STEP_STILL;
}

static enum priority step_priority(const struct task *task)
{
    return is_screening(task) ? PRIORITY_STILL : task->priority;
}

/* Drawing for a step that another worker has is no part of that step. */
static bool is_part_of(struct errand errand, const struct task *task)
{
    return errand.task == task &&
           (errand.step == task->step || (errand.step == STEP_RELAY && task->step == STEP_PIECE));
}

static bool is_in_hand(const struct pool *pool, const struct task *task)
{
    for (const struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++)
        if (is_part_of(seat->running, task) || is_part_of(seat->paused, task))
            return true;
    return false;
}

static int drawn_ahead(const struct seat *seat, const struct task *task)
{
    return seat->pass == task->pass ? seat->drawn_ahead : 0;
}

static enum step relay_step_for(const struct seat *seat, const struct task *task)
{
    const struct relay *relay = &task->relay;
    bool has_drawer = relay->has_one_drawer && task->drawer && task->drawer->pass == task->pass;
    bool may_draw = relay_has_room(relay) && (!has_drawer || task->drawer == seat);
    /* Pieces free slots, but they are quicker than frames, so they make the more even ending. */
    if (may_draw && (relay->has_one_drawer || relay_is_ending(relay) || !relay_has_piece(relay)))
        return STEP_RELAY;
    return relay_has_piece(relay) ? STEP_PIECE : STEP_NONE;
}

/* What this worker can do for the task now, or STEP_NONE. */
static enum step step_for(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    if (task->step != STEP_PIECE && !is_in_hand(pool, task))
        return task->step;
    if (task->relay.slot_count)
        return relay_step_for(seat, task);
    if (task->step == STEP_PIECE)
        return course_choose(pool, seat, task).direction ? STEP_PIECE : STEP_NONE;
    bool may_draw_ahead =
        task->step == STEP_PLAN && !task->shape.relays &&
        course_frame_ahead(pool, course_choose(pool, seat, task), task, drawn_ahead(seat, task)) >= 0;
    return may_draw_ahead ? STEP_AHEAD : STEP_NONE;
}

/* Lower is more urgent: by priority, then work that nobody is doing, then what the worker has baked already.
 */
static int urgency(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    return 4 * (int)step_priority(task) + 2 * is_in_hand(pool, task) + (seat->pass != task->pass);
}

static struct task *most_urgent(const struct pool *pool, const struct seat *seat, enum priority highest,
                                enum priority lowest)
{
    struct task *best = NULL;
    for (struct task *task = pool->tasks; task; task = task->next)
        if (step_priority(task) >= highest && step_priority(task) <= lowest &&
            (!best || urgency(pool, seat, task) < urgency(pool, seat, best)) && step_for(pool, seat, task))
            best = task;
    return best;
}

static bool owes_a_step(const struct seat *seat)
{
    return seat->stills_since > 0 && clock_now() - seat->stills_since > LONGEST_RUN_OF_STILLS;
}

/* Gives the worker the task's pass, and claims what the step is about. */
static struct errand claim(const struct pool *pool, struct seat *seat, enum step step, struct task *task)
{
    bool follows_course = step == STEP_AHEAD || (step == STEP_PIECE && !task->relay.slot_count);
    struct course course = follows_course      ? course_choose(pool, seat, task)
                           : step == STEP_PLAN ? (struct course){ 0, FORWARDS }
                                               : (struct course){ 0 };
    seat->drawn_ahead = drawn_ahead(seat, task);
    seat->pass = task->pass;
    seat->rest_at = 0;
    seat->course = course;
    struct errand errand = { step, task, course.frame, 0 };
    if (step == STEP_RELAY) {
        task->drawer = seat;
        errand.span = relay_room(&task->relay, task->relay.has_one_drawer ? INT_MAX : 1);
        errand.frame = relay_claim(&task->relay);
    } else if (step == STEP_AHEAD) {
        errand.frame = course_frame_ahead(pool, course, task, seat->drawn_ahead++);
    } else if (follows_course) {
        errand.span = course_claim(seat, task);
    } else if (step == STEP_PIECE) {
        errand.frame = relay_claim_piece(&task->relay);
    }
    return errand;
}

static void assign(struct pool *pool, struct seat *seat, struct task *task)
{
    if (!task->started)
        task->rendered->seconds[PHASE_WAIT] = clock_now() - task->arrived;
    task->started = !is_screening(task);
    enum step step = step_for(pool, seat, task);
    struct errand errand =
        step == STEP_STILL ? (struct errand){ .step = step, .task = task } : claim(pool, seat, step, task);
    if (step_priority(task) != PRIORITY_STILL)
        seat->stills_since = 0;
    else if (seat->stills_since == 0)
        seat->stills_since = clock_now();
    seat_command(pool, seat, errand);
}

static void resume(struct pool *pool, struct seat *seat)
{
    struct errand resumed = seat->paused;
    seat->paused = (struct errand){ 0 };
    seat->stills_since = 0;
    seat_command(pool, seat,
                 resumed.task ? (struct errand){ .step = STEP_GO_ON, .task = resumed.task }
                              : (struct errand){ .step = STEP_STOP });
    seat->running = resumed;
}

static void schedule_paused(struct pool *pool, struct seat *seat)
{
    struct task *own = seat->paused.task, *still = most_urgent(pool, seat, PRIORITY_STILL, PRIORITY_STILL);
    bool waits = own && relay_is_awaited(&own->relay);
    if (own && still && (waits || !owes_a_step(seat)))
        assign(pool, seat, still);
    else if (!waits)
        resume(pool, seat);
    else if (relay_has_room(&own->relay))
        assign(pool, seat, own);
}

static void schedule_free(struct pool *pool, struct seat *seat)
{
    struct task *task =
        owes_a_step(seat) ? most_urgent(pool, seat, PRIORITY_ANIMATION, PRIORITY_ANIMATION) : NULL;
    if (!task)
        task = most_urgent(pool, seat, PRIORITY_STILL, PRIORITY_JOB);
    if (task) {
        assign(pool, seat, task);
        return;
    }
    seat->stills_since = 0;
    if (seat->rest_at > 0 && clock_now() >= seat->rest_at) {
        seat->pass = 0;
        seat->rest_at = 0;
        seat_command(pool, seat, (struct errand){ .step = STEP_REST });
    }
}

void schedule_all(struct pool *pool)
{
    /* Workers with something in hand choose first, so that an idle one does not bake for the same frames. */
    for (int holding = 1; holding >= 0; holding--) {
        for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
            if (!seat->ready || seat->running.step || (seat->pass && seat->rest_at == 0) != holding)
                continue;
            if (seat->paused.step)
                schedule_paused(pool, seat);
            else
                schedule_free(pool, seat);
        }
    }
}

int schedule_queued(const struct pool *pool, enum priority lowest)
{
    int count = 0;
    for (const struct task *task = pool->tasks; task; task = task->next)
        count += !task->started && task->priority <= lowest;
    return count;
}
