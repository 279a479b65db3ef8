#include "render/pieces.h"

#include "base/descriptor.h"

#include <sys/uio.h>
#include <unistd.h>

/* Stands before each piece. The padding after it keeps the splices at the end of the file aligned. */
struct label {
    size_t index, size;
};

static size_t padding_after(struct label label)
{
    return -label.size % _Alignof(struct splice);
}

bool pieces_add(int file, int index, struct bytes piece, struct error *error)
{
    struct label label = { (size_t)index, piece.size };
    struct iovec runs[] = { { &label, sizeof label },
                            { (void *)piece.data, piece.size },
                            { &(struct splice){ 0 }, padding_after(label) } };
    /* In one write, so that processes never mix theirs. */
    return writev(file, runs, COUNT_OF(runs)) ==
               (ssize_t)(sizeof label + piece.size + padding_after(label)) ||
           error_set(error, ERROR_RENDER_FAILED, "There is no room in memory for the encoded frames.");
}

/* Mapping the file would cost five times as much: a fault for each piece, and the 64 KiB around it. */
const struct piece *pieces_list(struct arena *arena, int file, int count, size_t heading_size,
                                struct error *error)
{
    struct piece *pieces = ARENA_ARRAY(arena, struct piece, count);
    for (size_t at = 0, end = descriptor_size(file); at < end;) {
        struct label label;
        struct iovec runs[] = { { &label, sizeof label },
                                { arena_alloc(arena, heading_size), heading_size } };
        if (preadv(file, runs, COUNT_OF(runs), (off_t)at) < (ssize_t)sizeof label ||
            label.index >= (size_t)count || label.size > end - at) {
            error_record(error, ERROR_RENDER_FAILED, "", "The encoded frames cannot be read.");
            return NULL;
        }
        at += sizeof label;
        if (label.size > 0)
            pieces[label.index] =
                (struct piece){ runs[1].iov_base, { NULL, at + heading_size, label.size - heading_size } };
        at += label.size + padding_after(label);
    }
    return pieces;
}

bool pieces_close(const struct splicer *splicer, int *count, size_t *size, struct error *error)
{
    struct bytes table = buffer_bytes(splicer->splices);
    *count = (int)(table.size / sizeof(struct splice));
    for (int i = 0; i < *count; i++)
        *size += ((const struct splice *)table.data)[i].size;
    return (!splicer->failed && write(splicer->source, table.data, table.size) == (ssize_t)table.size) ||
           error_set(error, ERROR_RENDER_FAILED, "The result cannot be written: %m.");
}
