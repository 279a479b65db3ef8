#include "encode/ffmpeg.h"

#include "base/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STANDARD_STREAMS = 3, EXIT_NOT_RUN = 127, QUOTED_LOG = 300, LAUNCH_STACK = 64 * 1024 };

/* Unlike a shell, this never takes an empty entry of PATH for the current folder. */
static bool find_program(char path[static PATH_MAX], struct error *error)
{
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/usr/local/bin:/usr/bin"; *folder;) {
        int length = (int)strcspn(folder, ":");
        struct stat file;
        if (length > 0 && snprintf(path, PATH_MAX, "%.*s/ffmpeg", length, folder) < PATH_MAX &&
            stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return error_set(
        error, ERROR_FORMAT_UNAVAILABLE,
        "MP4 and WebM need the ffmpeg program, which is not on this machine's PATH. Install it, or "
        "ask for webp, apng or gif.");
}

bool ffmpeg_available(struct error *error)
{
    char path[PATH_MAX];
    return find_program(path, error);
}

struct launch {
    const char *path, *const *arguments;
    int streams[STANDARD_STREAMS];
    pid_t parent;
};

/* Runs in the caller's memory until exec, so it makes nothing but system calls. Returns only on failure. */
static int become_ffmpeg(void *argument)
{
    const struct launch *launch = argument;
    bool ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == launch->parent;
    /* Out of the way first, in case one of them has a number that another is about to take. */
    int streams[STANDARD_STREAMS];
    for (int i = 0; i < STANDARD_STREAMS; i++)
        streams[i] = fcntl(launch->streams[i], F_DUPFD, STANDARD_STREAMS);
    for (int i = 0; i < STANDARD_STREAMS; i++)
        ready = ready && dup2(streams[i], i) == i;
    closefrom(STANDARD_STREAMS);
    if (ready)
        execv(launch->path, (char *const *)launch->arguments);
    return EXIT_NOT_RUN;
}

/* fork would make every page of a worker fault again, and posix_spawn cannot tie a child's life to ours. */
static pid_t spawn(struct launch *launch)
{
    struct arena *arena = arena_new();
    launch->parent = getpid();
    char *stack = arena_alloc(arena, LAUNCH_STACK);
    pid_t pid = clone(become_ffmpeg, stack + LAUNCH_STACK, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    arena_free(arena);
    return pid;
}

bool ffmpeg_start(struct ffmpeg *ffmpeg, const char *const *arguments, FILE *out, struct error *error)
{
    char path[PATH_MAX];
    if (!find_program(path, error))
        return false;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, ERROR_RENDER_FAILED, "Could not start ffmpeg: %s.", strerror(errno));
    int log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    struct launch launch = { path, arguments, .streams = { ends[1], fileno(out), log } };
    *ffmpeg = (struct ffmpeg){ log < 0 ? -1 : spawn(&launch), ends[0], log };
    if (ffmpeg->pid < 0) {
        error_record(error, ERROR_RENDER_FAILED, "", "Could not start ffmpeg: %s.", strerror(errno));
        close(ffmpeg->input);
        close(ffmpeg->log);
    }
    close(ends[1]);
    return ffmpeg->pid > 0;
}

bool ffmpeg_finish(struct ffmpeg *ffmpeg, struct error *error)
{
    close(ffmpeg->input);
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(ffmpeg->pid, &status, 0));
    char log[QUOTED_LOG + 1] = "";
    bool logged = pread(ffmpeg->log, log, QUOTED_LOG, 0) > 0;
    close(ffmpeg->log);
    if (status == 0)
        return true;
    log[strcspn(log, "\n")] = '\0';
    return error_set(error, ERROR_RENDER_FAILED, "ffmpeg ended with %s %d%s%s",
                     WIFEXITED(status) ? "status" : "signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), logged ? ": " : ".", log);
}

void ffmpeg_kill(const struct ffmpeg *ffmpeg)
{
    kill(ffmpeg->pid, SIGKILL);
    shutdown(ffmpeg->input, SHUT_WR);
}
