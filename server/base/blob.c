#include "base/blob.h"

#include "base/memfile.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

struct blob {
    atomic_int references;
    void *mapping; /* NULL for an empty file */
    size_t size;
};

struct blob *blob_map(int file, struct error *error)
{
    size_t size = memfile_size(file);
    void *mapping = size ? mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0) : NULL;
    if (mapping == MAP_FAILED) {
        error_record(error, ERROR_RENDER_FAILED, "", "%zu bytes cannot be mapped: %m.", size);
        return NULL;
    }
    struct blob *blob = arena_require(malloc(sizeof *blob));
    *blob = (struct blob){ 1, mapping, size };
    return blob;
}

bool blob_map_into(struct arena *arena, int file, struct bytes *bytes, struct error *error)
{
    struct blob *blob = blob_map(file, error);
    if (!blob)
        return false;
    *bytes = blob_bytes(blob);
    arena_defer(arena, blob_release, blob);
    return true;
}

struct bytes blob_bytes(const struct blob *blob)
{
    return (struct bytes){ blob->mapping, blob->size };
}

struct blob *blob_retain(struct blob *blob)
{
    atomic_fetch_add(&blob->references, 1);
    return blob;
}

void blob_release(void *blob)
{
    struct blob *self = blob;
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    if (self->mapping)
        munmap(self->mapping, self->size);
    free(self);
}
