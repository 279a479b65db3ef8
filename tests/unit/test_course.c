#include "pool/course.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FRAMES = 50, MOST_WORKERS = 16 };

struct tally {
    int starts;      /* frames that do not follow on from the worker's last */
    int backwards;   /* frames encoded after their successor */
    int most_frames; /* by one worker */
};

/* Each worker takes a frame in turn; the first takes `first_speed` of them. All pick a course during the
 * plan. */
static struct tally share_out(int workers, int first_speed, bool reversible)
{
    struct seat seats[MOST_WORKERS] = { 0 };
    struct pool pool = { .config.workers = workers, .seats = seats, .seat_count = workers };
    struct task task = { .pass = 1,
                         .shape = { .piece_count = FRAMES, .reversible = reversible },
                         .claimed = (bool[FRAMES]){ 0 } };
    for (int i = 0; i < workers; i++) {
        seats[i].course = course_choose(&pool, &seats[i], &task);
        seats[i].pass = task.pass;
    }
    struct tally tally = { .starts = workers };
    int counts[MOST_WORKERS] = { 0 }, done = 0;
    for (int turn = 0; done < FRAMES; turn++) {
        assert_true(turn < FRAMES * MOST_WORKERS);
        int worker = GREATER(turn % (workers + first_speed - 1) - (first_speed - 1), 0);
        struct course course = course_choose(&pool, &seats[worker], &task);
        if (!course.direction)
            continue;
        assert_false(task.claimed[course.frame]);
        tally.starts += course.frame != seats[worker].course.frame;
        seats[worker].course = course;
        struct errand errand = { STEP_PIECE, &task, course.frame, course_claim(&seats[worker], &task) };
        done += course_settle(&seats[worker], errand, 1);
        counts[worker]++;
        tally.backwards += course.direction == BACKWARDS;
        tally.most_frames = GREATER(tally.most_frames, counts[worker]);
    }
    return tally;
}

static void two_workers_start_once_each_whatever_their_speeds(void **state)
{
    (void)state;
    for (int speed = 1; speed < 5; speed++)
        assert_int_equal(share_out(2, speed, true).starts, 2);
}

static void many_workers_get_even_shares_and_seldom_start_again(void **state)
{
    (void)state;
    for (int workers = 1; workers <= MOST_WORKERS; workers++) {
        struct tally tally = share_out(workers, 1, true);
        assert_in_range(tally.most_frames, 1, FRAMES / workers + 2);
        assert_in_range(tally.starts, workers, 2 * workers);
    }
}

static void a_playing_source_is_never_run_backwards(void **state)
{
    (void)state;
    for (int workers = 1; workers <= MOST_WORKERS; workers++)
        assert_int_equal(share_out(workers, 2, false).backwards, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_workers_start_once_each_whatever_their_speeds),
        cmocka_unit_test(many_workers_get_even_shares_and_seldom_start_again),
        cmocka_unit_test(a_playing_source_is_never_run_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
