#include "render/pieces.h"

#include "base/blob.h"
#include "base/memfile.h"

#include <unistd.h>

bool pieces_add(int file, int index, struct bytes piece, struct error *error)
{
    struct bytes parts[] = { BYTES_OF(index), piece };
    return memfile_write_parts(file, parts, COUNT_OF(parts), error);
}

const struct bytes *pieces_open(struct arena *arena, int file, int count, struct splicer *splicer,
                                struct error *error)
{
    *splicer = (struct splicer){ .splices = buffer_new(arena) };
    if (!blob_map_into(arena, file, &splicer->source, error))
        return NULL;
    struct bytes *pieces = ARENA_ARRAY(arena, struct bytes, count);
    for (struct bytes rest = splicer->source; rest.size; splicer_note_glance(splicer)) {
        int index = *(const int *)memfile_next_part(&rest).data;
        struct bytes piece = memfile_next_part(&rest);
        if (index >= 0 && index < count)
            pieces[index] = piece;
    }
    return pieces;
}

bool pieces_close(int file, const struct splicer *splicer, int *count, size_t *size, struct error *error)
{
    struct bytes table = buffer_bytes(splicer->splices);
    *count = (int)(table.size / sizeof(struct splice));
    for (int i = 0; i < *count; i++)
        *size += ((const struct splice *)table.data)[i].size;
    return write(file, table.data, table.size) == (ssize_t)table.size ||
           error_set(error, ERROR_RENDER_FAILED, "The result cannot be written: %m.");
}
