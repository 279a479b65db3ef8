#include "pool/sandbox.h"

#include "base/text.h"
#include "pool/message.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* Only what finds programs, libraries and graphics drivers. */
static char **bare_environment(struct arena *arena)
{
    static const char *const kept[] = {
        "PATH=", "LD_LIBRARY_PATH=", "MESA_", "LIBGL_",        "GALLIUM_",       "GALLIVM_",      "LP_",
        "EGL_",  "__EGL_",           "__GL_", "ASAN_OPTIONS=", "UBSAN_OPTIONS=", "LSAN_OPTIONS=",
    };
    int count = 0;
    while (environ[count])
        count++;
    char **bare = ARENA_ARRAY(arena, char *, count + 1), **end = bare;
    for (char **variable = environ; *variable; variable++)
        for (int i = 0; i < COUNT_OF(kept); i++)
            if (text_starts_with(*variable, kept[i]))
                *end++ = *variable;
    return bare;
}

static int spawn_with_socket(pid_t *pid, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
    posix_spawn_file_actions_addclosefrom_np(&actions, WORKER_SOCKET + 1);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    /* A session of its own keeps a terminal's Ctrl-C from ending the work that the front is draining. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);

    struct arena *scratch = arena_new();
    char *arguments[] = { "fxd", "worker", NULL };
    int failure =
        posix_spawn(pid, "/proc/self/exe", &actions, &attributes, arguments, bare_environment(scratch));
    arena_free(scratch);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int sandbox_spawn(pid_t *pid, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        int failure = spawn_with_socket(pid, ends[1]);
        close(ends[1]);
        if (!failure)
            return ends[0];
        close(ends[0]);
        errno = failure;
    }
    error_record(error, ERROR_RENDER_FAILED, "", "A worker cannot be started: %m.");
    return -1;
}

bool sandbox_attach_to_parent(void)
{
    /* If the parent died before this, the socket is closed and the first read ends the worker. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "fxd-worker");
    return fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC) == 0;
}

static int forbid_system_calls(void)
{
    /* io_uring can open sockets by itself, and the last three reach into a process that has some. */
    static const int forbidden[] = {
        SCMP_SYS(socket),
        SCMP_SYS(connect),
        SCMP_SYS(bind),
        SCMP_SYS(io_uring_setup),
        SCMP_SYS(pidfd_getfd),
        SCMP_SYS(process_vm_readv),
        SCMP_SYS(process_vm_writev),
    };
    scmp_filter_ctx filter = arena_require(seccomp_init(SCMP_ACT_ALLOW));
    int status = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    for (int i = 0; status == 0 && i < COUNT_OF(forbidden); i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), forbidden[i], 0);
    /* LeakSanitizer stops threads with ptrace. */
    if (status == 0 && !SANITIZED)
        status = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ptrace), 0);
    if (status == 0)
        status = seccomp_load(filter);
    seccomp_release(filter);
    return status;
}

/* Our allocators abort when memory runs out, and some libraries go on to use the NULL. */
static void explain_crash(int number)
{
    if (errno == ENOMEM)
        _exit(WORKER_OUT_OF_MEMORY);
    raise(number);
}

static bool limit_memory(size_t most)
{
    struct sigaction once = { .sa_handler = explain_crash, .sa_flags = SA_RESETHAND };
    sigaction(SIGABRT, &once, NULL);
    sigaction(SIGSEGV, &once, NULL);
    return setrlimit(RLIMIT_DATA, &(struct rlimit){ most, most }) == 0;
}

bool sandbox_enter(size_t most_memory, struct error *error)
{
    if (!SANITIZED && !limit_memory(most_memory))
        return error_set(error, ERROR_RENDER_FAILED, "FXD_WORKER_MEMORY cannot be applied: %m.");
    int status = forbid_system_calls();
    return status == 0 || error_set(error, ERROR_RENDER_FAILED,
                                    "The workers' seccomp filter cannot be loaded: %s.", strerror(-status));
}
