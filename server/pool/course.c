#include "pool/course.h"

#include <stdlib.h>

/* A step may take several quick frames, but never so many that the workers would end far apart. */
enum { MOST_FRAMES_A_STEP = 8, FREE_FRAMES_FOR_EACH = 4 };

static bool is_free(const struct task *task, int frame)
{
    return frame >= 0 && frame < task->shape.piece_count && !task->claimed[frame];
}

/* Whether a worker is about to take this course. One that is busy with a still may be long in coming. */
static bool is_taken(const struct pool *pool, const struct task *task, struct course course)
{
    for (const struct seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++)
        if (seat->pass == task->pass && seat->course.frame == course.frame &&
            seat->course.direction == course.direction && (!seat->running.step || seat->running.task == task))
            return true;
    return false;
}

/* Free frames, first to last, that no worker enters except at the ends. */
struct stretch {
    int first, last;
    bool entered_first, entered_last;
};

static struct stretch stretch_from(const struct pool *pool, const struct task *task, int first)
{
    struct stretch stretch = { first, first, is_taken(pool, task, (struct course){ first, FORWARDS }),
                               false };
    while (!(stretch.entered_last = is_taken(pool, task, (struct course){ stretch.last, BACKWARDS })) &&
           is_free(task, stretch.last + 1) &&
           !is_taken(pool, task, (struct course){ stretch.last + 1, FORWARDS }))
        stretch.last++;
    return stretch;
}

/* How many frames one more worker would get; 0 if those already there would finish as soon without it. */
static double share_of(struct stretch stretch)
{
    int length = stretch.last + 1 - stretch.first, workers = stretch.entered_first + stretch.entered_last;
    return length > workers ? length / (workers + 1.0) : 0;
}

static struct course way_into(struct stretch stretch, bool reversible)
{
    if (!stretch.entered_first)
        return (struct course){ stretch.first, FORWARDS };
    if (!stretch.entered_last && reversible)
        return (struct course){ stretch.last, BACKWARDS };
    return (struct course){ (stretch.first + stretch.last + 1) / 2, FORWARDS };
}

struct course course_choose(const struct pool *pool, const struct seat *seat, const struct task *task)
{
    if (seat->pass == task->pass && seat->course.direction && is_free(task, seat->course.frame))
        return seat->course;
    struct course best = { 0 };
    double best_share = 0;
    for (int frame = 0; frame < task->shape.piece_count; frame++) {
        if (!is_free(task, frame))
            continue;
        struct stretch stretch = stretch_from(pool, task, frame);
        if (share_of(stretch) > best_share) {
            best = way_into(stretch, task->shape.reversible);
            best_share = share_of(stretch);
        }
        frame = stretch.last;
    }
    return best;
}

int course_frame_ahead(const struct pool *pool, struct course course, const struct task *task, int drawn)
{
    const struct pass_shape *shape = &task->shape;
    int start = course.frame - (course.direction == FORWARDS && course.frame > 0 && shape->looks_back);
    int frame = start + drawn * (int)course.direction;
    int likely_share = shape->piece_count / pool->config.workers + 1;
    return course.direction && drawn < LESSER(shape->most_ahead, likely_share) && is_free(task, frame) ? frame
                                                                                                       : -1;
}

int course_claim(struct seat *seat, struct task *task)
{
    struct course *course = &seat->course;
    int free = 1;
    while (free < MOST_FRAMES_A_STEP * FREE_FRAMES_FOR_EACH &&
           is_free(task, course->frame + free * (int)course->direction))
        free++;
    int count = GREATER(free / FREE_FRAMES_FOR_EACH, 1);
    for (int i = 0; i < count; i++, course->frame += course->direction)
        task->claimed[course->frame] = true;
    return count * (int)course->direction;
}

int course_settle(struct seat *seat, struct errand errand, int reported_done)
{
    int done = CLAMP(reported_done, 1, abs(errand.span));
    for (int i = done; i < abs(errand.span); i++) {
        seat->course.frame -= seat->course.direction;
        errand.task->claimed[seat->course.frame] = false;
    }
    return done;
}
