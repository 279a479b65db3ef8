#include "base/blob.h"

#include "base/descriptor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096 };

struct blob {
    atomic_int references;
    struct bytes file, source; /* mappings; NULL where there is nothing to map */
    struct rope rope;
    struct bytes runs[];
};

static bool map_whole(int file, struct bytes *mapping, struct error *error)
{
    size_t size = descriptor_size(file);
    void *data = size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : NULL;
    if (data == MAP_FAILED)
        return error_set(error, ERROR_RENDER_FAILED, "%zu bytes cannot be mapped: %m.", size);
    *mapping = (struct bytes){ data, size };
    return true;
}

static void unmap(struct bytes mapping)
{
    if (mapping.data)
        munmap((void *)mapping.data, mapping.size);
}

static struct blob *blob_new(int run_count)
{
    struct blob *blob = arena_require(calloc(1, sizeof *blob + (size_t)run_count * sizeof *blob->runs));
    blob->references = 1;
    return blob;
}

struct blob *blob_map(int file, struct error *error)
{
    struct blob *blob = blob_new(0);
    if (!map_whole(file, &blob->file, error)) {
        blob_release(blob);
        return NULL;
    }
    blob->rope = rope_of(&blob->file);
    return blob;
}

struct blob *blob_map_spliced(int file, int source_file, int count, struct error *error)
{
    size_t source_size = descriptor_size(source_file), table_size = (size_t)count * sizeof(struct splice);
    bool has_table = count > 0 && count < INT32_MAX / 2 && table_size <= source_size &&
                     source_size % _Alignof(struct splice) == 0;
    struct blob *blob = blob_new(has_table ? 2 * count + 1 : 0);
    if (map_whole(file, &blob->file, error) && map_whole(source_file, &blob->source, error)) {
        if (has_table && rope_splice(blob->file, blob->source,
                                     (const struct splice *)(blob->source.data + source_size - table_size),
                                     count, blob->runs, &blob->rope))
            return blob;
        error_record(error, ERROR_RENDER_FAILED, "", "The parts of the result do not fit together.");
    }
    blob_release(blob);
    return NULL;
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

struct rope blob_rope(const struct blob *blob)
{
    return blob->rope;
}

struct bytes blob_bytes(const struct blob *blob)
{
    return blob->file;
}

static size_t in_pages(struct bytes mapping)
{
    return (mapping.size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

size_t blob_memory(const struct blob *blob)
{
    return in_pages(blob->file) + in_pages(blob->source);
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
    unmap(self->file);
    unmap(self->source);
    free(self);
}
