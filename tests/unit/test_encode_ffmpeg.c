/* How ffmpeg is found, started and ended. A shell script stands in for it. */
#include "encode/ffmpeg.h"
#include "encode/formats.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { SIDE = 1024 };             /* a frame is more than a socket holds */
enum { FRAMES = 7, SECONDS = 9 }; /* more than the queue holds; the last frame lingers */

struct bench {
    struct frames frames;
    int failing_frame;
    struct arena *arena;
    char *folder, *program;
    struct image image;
    FILE *out;
    struct error error;
};

static const char *const no_arguments[] = { "ffmpeg", NULL };

static const struct image *get_frame(struct frames *frames, int index, struct error *error)
{
    struct bench *bench = (struct bench *)frames;
    bench->image.pixels[1] = (uint8_t)(index * 40);
    if (index != bench->failing_frame)
        return &bench->image;
    error_record(error, ERROR_CANCELLED, "", "Cancelled.");
    return NULL;
}

static int set_up(void **state)
{
    struct arena *arena = arena_new();
    struct bench *bench = *state = ARENA_NEW(arena, struct bench);
    *bench = (struct bench){
        { get_frame }, -1, arena, mkdtemp(arena_printf(arena, "/tmp/fxd-test-XXXXXX")), .out = tmpfile()
    };
    bench->program = arena_printf(arena, "%s/ffmpeg", bench->folder);
    setenv("PATH", arena_printf(arena, "/nowhere::%s", bench->folder), true);
    return !image_new(arena, SIDE, SIDE, &bench->image, &bench->error);
}

static int tear_down(void **state)
{
    struct bench *bench = *state;
    fclose(bench->out);
    remove(bench->program);
    remove(bench->folder);
    arena_free(bench->arena);
    return 0;
}

static void install(const struct bench *bench, const char *commands)
{
    FILE *script = fopen(bench->program, "w");
    fprintf(script, "#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n", commands);
    fclose(script);
    chmod(bench->program, S_IRWXU);
}

static bool write_mp4(struct bench *bench)
{
    const double starts[FRAMES + 1] = { 0, 1, 2, 3, 4, 5, 6, SECONDS };
    struct clip clip = { SIDE, SIDE, FRAMES, starts, 1, .fidelity.quality = 80 };
    struct encoding encoding = { bench->arena, clip, &bench->frames,
                                 .adjustments = ARENA_NEW(bench->arena, struct adjustments) };
    return mp4_encoder.join(&encoding, NULL, bench->out, &bench->error);
}

static void assert_no_children(void)
{
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

static void only_a_program_counts_as_ffmpeg(void **state)
{
    struct bench *bench = *state;
    mkdir(bench->program, S_IRWXU);
    assert_false(webm_encoder.available(&bench->error));
    assert_int_equal(bench->error.code, ERROR_FORMAT_UNAVAILABLE);
    remove(bench->program);
    install(bench, "");
    assert_true(webm_encoder.available(&bench->error));
}

static void it_inherits_no_other_descriptor(void **state)
{
    struct bench *bench = *state;
    install(bench, "exec ls /proc/self/fd");
    int stray = dup(STDERR_FILENO);
    assert_true(write_mp4(bench));
    close(stray);
    char listing[64] = "";
    assert_true(pread(fileno(bench->out), listing, sizeof listing - 1, 0) > 0);
    assert_string_equal(listing, "0\n1\n2\n3\n"); /* the last is the folder being listed */
}

static void a_late_reader_gets_every_frame_in_order(void **state)
{
    struct bench *bench = *state;
    install(bench, "sleep 0.05; exec cat");
    assert_true(write_mp4(bench));
    const long frame_size = SIDE * SIDE * 3 / 2;
    assert_int_equal(ftell(bench->out), SECONDS * frame_size);
    for (int second = 0; second < SECONDS; second++) {
        fseek(bench->out, second * frame_size, SEEK_SET);
        int luma = (int)(16.5 + LESSER(second, FRAMES - 1) * 40 * 0.7152 * 219 / 255);
        assert_int_equal(fgetc(bench->out), luma);
    }
}

static void its_complaint_is_passed_on(void **state)
{
    struct bench *bench = *state;
    install(bench, "echo 'Unknown encoder' >&2; exit 3");
    assert_false(write_mp4(bench));
    assert_string_equal(bench->error.detail, "ffmpeg ended with status 3: Unknown encoder");
    assert_no_children();
}

static void it_is_killed_when_a_frame_fails(void **state)
{
    struct bench *bench = *state;
    install(bench, "exec sleep 600");
    bench->failing_frame = 3; /* by then, sending is stuck */
    assert_false(write_mp4(bench));
    assert_int_equal(bench->error.code, ERROR_CANCELLED);
    assert_no_children();
}

static void it_dies_with_its_parent(void **state)
{
    struct bench *bench = *state;
    install(bench, "head -c 1000000 > /dev/null; exec sleep 20");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t parent = fork();
    if (parent == 0) {
        struct ffmpeg ffmpeg;
        _exit(!ffmpeg_start(&ffmpeg, no_arguments, bench->out, &bench->error) ||
              write(ffmpeg.input, bench->image.pixels, 1000000) != 1000000);
    }
    int status;
    waitpid(parent, &status, 0);
    assert_int_equal(status, 0);
    wait(&status);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    while (wait(NULL) > 0)
        continue;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_a_program_counts_as_ffmpeg), TEST(it_inherits_no_other_descriptor),
        TEST(its_complaint_is_passed_on),      TEST(it_is_killed_when_a_frame_fails),
        TEST(it_dies_with_its_parent),         TEST(a_late_reader_gets_every_frame_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
