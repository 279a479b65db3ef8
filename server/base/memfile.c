#include "base/memfile.h"

#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum { PART_ALIGNMENT = 16 };

struct part_header {
    _Alignas(PART_ALIGNMENT) size_t size;
    size_t padding;
};

int memfile_new(struct error *error)
{
    int file = memfd_create("fxd", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0)
        error_record(error, ERROR_RENDER_FAILED, "", "A file in memory cannot be made: %m.");
    return file;
}

static bool write_parts(int file, const struct bytes *parts, int count, struct error *error)
{
    static const uint8_t zeros[PART_ALIGNMENT];
    struct part_header headers[MEMFILE_MOST_PARTS];
    struct iovec runs[3 * MEMFILE_MOST_PARTS], *run = runs;
    size_t total = 0;
    for (int i = 0; i < count; i++) {
        headers[i] = (struct part_header){ parts[i].size, -parts[i].size % PART_ALIGNMENT };
        *run++ = (struct iovec){ &headers[i], sizeof headers[i] };
        *run++ = (struct iovec){ (void *)parts[i].data, parts[i].size };
        *run++ = (struct iovec){ (void *)zeros, headers[i].padding };
        total += sizeof headers[i] + parts[i].size + headers[i].padding;
    }
    ssize_t written = writev(file, runs, 3 * count);
    return written == (ssize_t)total ||
           error_set(error, ERROR_RENDER_FAILED, "A file in memory cannot be written: %s.",
                     strerror(written < 0 ? errno : ENOMEM));
}

int memfile_of_parts(const struct bytes *parts, int count, struct error *error)
{
    int file = memfile_new(error);
    if (file >= 0 && !write_parts(file, parts, count, error))
        descriptor_close(&file);
    return file;
}

struct bytes memfile_next_part(struct bytes *rest)
{
    struct part_header header;
    if (rest->size < sizeof header)
        return *rest = (struct bytes){ rest->data, 0 };
    memcpy(&header, rest->data, sizeof header);
    *rest = bytes_after(*rest, sizeof header);
    struct bytes part = { rest->data, LESSER(header.size, rest->size) };
    *rest = bytes_after(*rest, LESSER(part.size + header.padding % PART_ALIGNMENT, rest->size));
    return part;
}

bool memfile_seal(int file, struct error *error)
{
    return fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE) == 0 ||
           error_set(error, ERROR_RENDER_FAILED, "A file in memory cannot be sealed: %m.");
}
