/* What confines a worker. The pool starts this same program as its workers, where it can be made to leak. */
#include "base/clock.h"
#include "pool/pool.h"
#include "pool/sandbox.h"
#include "pool/worker.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static const size_t WORKER_MEMORY = (size_t)2 << 30, LEAK = (size_t)256 << 20;
static const double PATIENCE = 120; /* seconds; only ever reached by a failing test */

/* Enough that the worker always has an animation in hand. */
enum { CALLERS = 4 };

/* Sockets are only made, never connected. */
static bool sockets_are_refused(void)
{
    static const int families[] = { AF_INET, AF_INET6, AF_UNIX };
    for (int i = 0; i < COUNT_OF(families); i++)
        if (socket(families[i], SOCK_STREAM, 0) >= 0 || errno != EPERM)
            return false;
    return true;
}

static void expect_in_sandbox(bool (*holds)(void))
{
    pid_t child = fork();
    if (child == 0)
        _exit(sandbox_enter(WORKER_MEMORY, &(struct error){ 0 }) && holds() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void no_socket_can_be_made(void **state)
{
    (void)state;
    assert_false(sockets_are_refused());
    expect_in_sandbox(sockets_are_refused);
}

static bool become_another_program(void)
{
    return execl("/proc/self/exe", "test_sandbox", "sockets", NULL) == 0;
}

static void nor_by_a_program_that_it_starts(void **state)
{
    (void)state;
    expect_in_sandbox(become_another_program);
}

static sigset_t block_signal(int number)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static void *leak_when_told(void *signals)
{
    while (sigwaitinfo(signals, NULL) < 0)
        continue;
    return mmap(NULL, LEAK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}

/* It makes itself known to the test with SIGUSR2, and leaks at SIGUSR1. */
static int be_worker(void)
{
    sigset_t signals = block_signal(SIGUSR1);
    pthread_create(&(pthread_t){ 0 }, NULL, leak_when_told, &signals);
    kill(getppid(), SIGUSR2);
    return worker_main();
}

static bool render_animation(struct pool *pool)
{
    struct order order = {
        .limits = { .max_side = 9, .max_frames = 9, .max_pixels = 1e6, .max_result = 1 << 20 },
        .request = bytes_of_text("{\"effect\": \"hose\", \"format\": \"apng\", \"width\": 9, \"fps\": 2}"),
    };
    struct patience patience = { .deadline = clock_now() + PATIENCE };
    struct blob *result = pool_render(pool, &order, PRIORITY_ANIMATION, &patience, &(struct rendered){ 0 },
                                      &(struct error){ 0 });
    bool rendered = result;
    blob_release(result);
    return rendered;
}

/* Returns the pool, or NULL if a render failed or no worker was recycled. */
static void *render_until_recycled(void *pool)
{
    for (double deadline = clock_now() + PATIENCE; !pool_status(pool).recycled;)
        if (!render_animation(pool) || clock_now() > deadline)
            return NULL;
    return pool;
}

static void a_grown_worker_is_replaced_under_load_and_no_render_fails(void **state)
{
    (void)state;
    if (SANITIZED)
        skip();
    sigset_t greeting = block_signal(SIGUSR2);
    struct arena *arena = arena_new();
    struct pool_config config = { .workers = 1, .queue = CALLERS, .worker_memory = WORKER_MEMORY };
    struct pool *pool = pool_start(arena, &config, &(struct error){ 0 });
    assert_true(render_animation(pool));
    siginfo_t first;
    assert_int_equal(sigwaitinfo(&greeting, &first), SIGUSR2);
    assert_int_equal(pool_status(pool).recycled, 0);

    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        pthread_create(&callers[i], NULL, render_until_recycled, pool);
    kill(first.si_pid, SIGUSR1);
    for (int i = 0; i < CALLERS; i++) {
        void *outcome;
        pthread_join(callers[i], &outcome);
        assert_non_null(outcome);
    }
    assert_int_equal(kill(first.si_pid, 0), -1);
    assert_true(render_animation(pool));
    assert_int_equal(pool_status(pool).crashes, 0);
    arena_free(arena);
}

int main(int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "worker") == 0)
        return be_worker();
    if (count > 1)
        return sockets_are_refused() ? EXIT_SUCCESS : EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_socket_can_be_made),
        cmocka_unit_test(nor_by_a_program_that_it_starts),
        cmocka_unit_test(a_grown_worker_is_replaced_under_load_and_no_render_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
