#include "encode/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STANDARD_STREAMS = 3, EXIT_NOT_RUN = 127, QUOTED_LOG = 300 };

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

/* Runs between fork and exec in a process with threads, so it makes nothing but system calls. */
static _Noreturn void become_ffmpeg(const char *path, const char *const *arguments,
                                    int streams[static STANDARD_STREAMS], pid_t parent)
{
    bool ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
    /* Out of the way first, in case one of them has a number that another is about to take. */
    for (int i = 0; i < STANDARD_STREAMS; i++)
        streams[i] = fcntl(streams[i], F_DUPFD, STANDARD_STREAMS);
    for (int i = 0; i < STANDARD_STREAMS; i++)
        ready = ready && dup2(streams[i], i) == i;
    closefrom(STANDARD_STREAMS);
    if (ready)
        execv(path, (char *const *)arguments);
    _exit(EXIT_NOT_RUN);
}

bool ffmpeg_start(struct ffmpeg *ffmpeg, const char *const *arguments, FILE *out, struct error *error)
{
    char path[PATH_MAX];
    if (!find_program(path, error))
        return false;
    /* A socket rather than a pipe, because it can be written to without the risk of SIGPIPE. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, ERROR_RENDER_FAILED, "Could not start ffmpeg: %s.", strerror(errno));
    pid_t parent = getpid();
    int streams[] = { ends[1], fileno(out), memfd_create("ffmpeg-log", MFD_CLOEXEC) };
    *ffmpeg = (struct ffmpeg){ streams[2] < 0 ? -1 : fork(), ends[0], streams[2] };
    if (ffmpeg->pid == 0)
        become_ffmpeg(path, arguments, streams, parent);
    if (ffmpeg->pid < 0) {
        error_record(error, ERROR_RENDER_FAILED, "", "Could not start ffmpeg: %s.", strerror(errno));
        close(ffmpeg->input);
        close(ffmpeg->log);
    }
    close(ends[1]);
    return ffmpeg->pid > 0;
}

bool ffmpeg_send(struct ffmpeg *ffmpeg, struct bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(ffmpeg->input, bytes.data + done, bytes.size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += sent;
    }
    return true;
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

void ffmpeg_abandon(struct ffmpeg *ffmpeg)
{
    kill(ffmpeg->pid, SIGKILL);
    ffmpeg_finish(ffmpeg, &(struct error){ 0 });
}
