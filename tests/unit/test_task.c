#include "pool/state.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void report_done(struct pool *pool, struct task *task, enum step step, struct report report)
{
    struct files files = NO_FILES;
    task_take_report(pool, (struct errand){ .step = step, .task = task }, &report, &files);
}

/* As when the worker on which it was paused dies. */
static void a_pass_that_starts_over_forgets_its_own_probes(void **unused)
{
    (void)unused;
    struct pool pool = { 0 };
    struct rendered rendered = { 0 };
    struct task task = { .rendered = &rendered };
    task.files = NO_FILES;
    task_begin_pass(&pool, &task, STEP_FIT);
    report_done(&pool, &task, STEP_JOIN, (struct report){ .join.again = true, .attempt.forecast.count = 3 });
    report_done(&pool, &task, STEP_FIT, (struct report){ .attempt.forecast.count = 8 });
    assert_int_equal(task.attempt.forecast.count, 8);
    task_begin_pass(&pool, &task, STEP_FIT);
    assert_int_equal(task.attempt.forecast.count, 3);
    files_close(&task.files);
    free(task.claimed);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_pass_that_starts_over_forgets_its_own_probes) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
