#include "base/file.h"

#include "base/descriptor.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, LARGEST_FILE = 1 << 30 };

static bool read_all(struct arena *arena, int file, const char *name, size_t most_bytes,
                     const char *limit_name, struct bytes *content, struct error *error)
{
    struct buffer *buffer = buffer_new(arena);
    size_t expected = descriptor_size(file);
    while (GREATER(expected, buffer->size) <= most_bytes) {
        size_t room = buffer->size < expected ? expected - buffer->size + READ_STEP : READ_STEP;
        ssize_t got = TEMP_FAILURE_RETRY(read(file, buffer_reserve(buffer, room), room));
        if (got < 0)
            return error_set(error, ERROR_INVALID_VALUE, "%.200s cannot be read: %m.", name);
        if (got == 0) {
            *content = buffer_bytes(buffer);
            return true;
        }
        buffer->size += (size_t)got;
    }
    return error_set(error, ERROR_OVER_LIMIT, "%.200s is larger than the limit of %zu bytes (%s).", name,
                     most_bytes, limit_name);
}

bool file_read(struct arena *arena, const char *path, struct bytes *content, struct error *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(arena, STDIN_FILENO, "Standard input", LARGEST_FILE, "1 GiB", content, error);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_set(error, ERROR_INVALID_VALUE, "%.200s cannot be opened: %m.", path);
    bool ok = read_all(arena, file, path, LARGEST_FILE, "1 GiB", content, error);
    close(file);
    return ok;
}

/* Asks the kernel where the open file really is, so that nothing can be swapped between the check and the
 * read. */
static bool is_regular_file_beneath(const char *descriptor_path, const char *root)
{
    char folder[PATH_MAX], real[PATH_MAX];
    struct stat status;
    if (!realpath(root, folder) || !realpath(descriptor_path, real) || stat(descriptor_path, &status) != 0)
        return false;
    bool inside = text_starts_with(real, folder) && (real[strlen(folder)] == '/' || strcmp(folder, "/") == 0);
    return inside && S_ISREG(status.st_mode);
}

bool file_read_beneath(struct arena *arena, const char *root, const char *path, size_t most_bytes,
                       struct bytes *content, struct error *error)
{
    /* O_PATH opens nothing, so a device or a pipe outside the folder is not touched. */
    int place = open(arena_printf(arena, "%s/%s", root, path), O_PATH | O_CLOEXEC);
    const char *descriptor_path = arena_printf(arena, "/proc/self/fd/%d", place);
    int file = place >= 0 && is_regular_file_beneath(descriptor_path, root)
                   ? open(descriptor_path, O_RDONLY | O_CLOEXEC)
                   : -1;
    /* One answer for "missing" and "outside", so that it tells nothing about other folders. */
    bool ok = file >= 0 ? read_all(arena, file, path, most_bytes, "FXD_MAX_BODY", content, error)
                        : error_set(error, ERROR_ADDRESS_NOT_ALLOWED,
                                    "file:%.200s is not a readable file inside FXD_FILE_ROOT.", path);
    descriptor_close(&file);
    descriptor_close(&place);
    return ok;
}

/* Closes the stream. */
static bool write_all(FILE *out, struct rope content)
{
    if (!out)
        return false;
    bool written = true;
    for (const struct bytes *run = content.runs; written && run < content.runs + content.count; run++)
        written = fwrite(run->data, 1, run->size, out) == run->size;
    return fclose(out) == 0 && written;
}

static bool replace_file(const char *path, const struct stat *earlier, struct rope content)
{
    char real[PATH_MAX], draft[PATH_MAX + 32];
    path = realpath(path, real) ? real : path;
    snprintf(draft, sizeof draft, "%.*s.%d.part", PATH_MAX, path, getpid());

    /* Signals wait, so that an interrupt leaves no draft behind. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    FILE *out = fopen(draft, "wxe");
    bool created = out != NULL;
    if (out && earlier)
        fchmod(fileno(out), earlier->st_mode);
    bool ok = write_all(out, content) && rename(draft, path) == 0;
    int cause = errno;
    if (created && !ok)
        unlink(draft);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return ok;
}

bool file_write(const char *path, struct rope content, struct error *error)
{
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0, ok;
    if (strcmp(path, "-") == 0)
        ok = write_all(stdout, content);
    else if (exists && !S_ISREG(earlier.st_mode))
        ok = write_all(fopen(path, "we"), content);
    else
        ok = replace_file(path, exists ? &earlier : NULL, content);
    return ok || error_set(error, ERROR_RENDER_FAILED, "%.200s cannot be written: %m.",
                           strcmp(path, "-") == 0 ? "Standard output" : path);
}

const char *file_xdg_folder(struct arena *arena, const char *variable, const char *below_home)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    return folder && *folder == '/' ? folder : arena_printf(arena, "%s/%s", home ? home : "", below_home);
}
