/* Decides what each worker does next. */
#include "base/clock.h"
#include "pool/state.h"

/* Seconds of stills in a row after which a worker gives an animation one step, so that a stream cannot starve
 * it. */
static const double LONGEST_RUN_OF_STILLS = 0.05;

/* Frames. A shorter stretch is left to the worker that is about to reach it: starting elsewhere costs a
 * redraw. */
enum { SHORTEST_SHARED_STRETCH = 3 };

static bool is_screening(const struct task *task)
{
    return task->priority == PRIORITY_ANIMATION && task->step == STEP_STILL;
}

static enum priority step_priority(const struct task *task)
{
    return is_screening(task) ? PRIORITY_STILL : task->priority;
}

static bool works_on(const struct seat *seat, const struct task *task)
{
    return seat->running.task == task || seat->paused.task == task;
}

static int hands_on(const struct pool *pool, const struct task *task)
{
    int count = 0;
    for (int i = 0; i < pool->seat_count; i++)
        count += works_on(&pool->seats[i], task);
    return count;
}

static bool is_next_for_another(const struct pool *pool, const struct seat *seat, const struct task *task,
                                int frame)
{
    for (const struct seat *other = pool->seats; other < pool->seats + pool->seat_count; other++)
        if (other != seat && other->pass == task->pass && other->next_frame == frame && other->running.step)
            return true;
    return false;
}

/* The frame after the worker's last if that is free, or else the start of the best stretch left; -1 for none.
 */
static int choose_frame(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    if (seat->pass == task->pass && seat->next_frame < task->piece_count && !task->claimed[seat->next_frame])
        return seat->next_frame;
    int best = -1, best_length = 0;
    for (int first = 0, end = 0; first < task->piece_count; first = end + 1) {
        for (end = first; end < task->piece_count && !task->claimed[end];)
            end++;
        int length = end - first;
        if (length > 0 && is_next_for_another(pool, seat, task, first))
            length = length >= SHORTEST_SHARED_STRETCH ? length / 2 : 0;
        if (length > best_length) {
            best = end - length;
            best_length = length;
        }
    }
    return best;
}

static bool has_work_for(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    if (task->step == STEP_FRAME)
        return choose_frame(pool, seat, task) >= 0;
    return hands_on(pool, task) == 0;
}

/* Lower is more urgent: by priority, then work that nobody is doing, then what the worker has baked already.
 */
static int urgency(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    return 4 * (int)step_priority(task) + 2 * (hands_on(pool, task) > 0) + (seat->pass != task->pass);
}

static struct task *most_urgent(const struct pool *pool, const struct seat *seat, enum priority highest,
                                enum priority lowest)
{
    struct task *best = NULL;
    for (struct task *task = pool->tasks; task; task = task->next)
        if (step_priority(task) >= highest && step_priority(task) <= lowest &&
            (!best || urgency(pool, seat, task) < urgency(pool, seat, best)) &&
            has_work_for(pool, seat, task))
            best = task;
    return best;
}

static bool owes_a_step(const struct seat *seat)
{
    return seat->stills_since > 0 && clock_now() - seat->stills_since > LONGEST_RUN_OF_STILLS;
}

static void assign(struct pool *pool, struct seat *seat, struct task *task)
{
    if (!task->started)
        task->rendered->seconds[PHASE_WAIT] = clock_now() - task->arrived;
    task->started = !is_screening(task);
    if (task->step == STEP_FRAME) {
        int frame = choose_frame(pool, seat, task);
        task->claimed[frame] = true;
        seat->next_frame = frame + 1;
    } else if (task->step == STEP_PLAN) {
        seat->next_frame = 0;
    }
    if (task->step != STEP_STILL)
        seat->pass = task->pass;
    if (step_priority(task) != PRIORITY_STILL)
        seat->stills_since = 0;
    else if (seat->stills_since == 0)
        seat->stills_since = clock_now();
    seat_command(pool, seat, task->step, task);
}

static void schedule_paused(struct pool *pool, struct seat *seat)
{
    struct task *still = most_urgent(pool, seat, PRIORITY_STILL, PRIORITY_STILL);
    if (still && seat->paused.task && !owes_a_step(seat)) {
        assign(pool, seat, still);
        return;
    }
    struct errand resumed = seat->paused;
    seat->paused = (struct errand){ 0 };
    seat->stills_since = 0;
    seat_command(pool, seat, resumed.task ? STEP_GO_ON : STEP_STOP, NULL);
    seat->running = resumed;
}

static bool holds_finished_pass(const struct pool *pool, const struct seat *seat)
{
    for (const struct task *task = pool->tasks; task; task = task->next)
        if (task->pass == seat->pass)
            return false;
    return seat->pass != 0;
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
    if (holds_finished_pass(pool, seat)) {
        seat->pass = 0;
        seat_command(pool, seat, STEP_REST, NULL);
    }
}

void schedule_all(struct pool *pool)
{
    /* Workers with something in hand choose first, so that an idle one does not bake for the same frames. */
    for (int holding = 1; holding >= 0; holding--) {
        for (struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
            if (!seat->ready || seat->running.step || (seat->pass != 0) != holding)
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
