#include "render/slots.h"

#include <sys/mman.h>
#include <unistd.h>

struct slots {
    struct image first;
    size_t stride; /* bytes, in whole pages */
    int count;
    bool *written; /* by this process */
};

static void unmap(void *slots)
{
    const struct slots *self = slots;
    munmap(self->first.pixels, self->stride * self->count);
}

struct slots *slots_open(struct arena *arena, int file, int count, struct size canvas, struct error *error)
{
    struct image first = { canvas.width, canvas.height, NULL };
    size_t page = (size_t)getpagesize(), stride = (image_size(&first) + page - 1) / page * page;
    if (ftruncate(file, (off_t)(stride * count)) != 0 ||
        (first.pixels = mmap(NULL, stride * count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED) {
        error_record(error, ERROR_RENDER_FAILED, "", "There is no room in memory for %d frames: %m.", count);
        return NULL;
    }
    struct slots *slots = ARENA_NEW(arena, struct slots);
    *slots = (struct slots){ first, stride, count, ARENA_ARRAY(arena, bool, count) };
    arena_defer(arena, unmap, slots);
    return slots;
}

struct image slots_read(const struct slots *slots, int index)
{
    struct image image = slots->first;
    image.pixels += index % slots->count * slots->stride;
    return image;
}

struct image slots_write(struct slots *slots, int index)
{
    struct image image = slots_read(slots, index);
    /* Only a hint: one call is cheaper than a fault for each page. */
    if (!slots->written[index % slots->count])
        madvise(image.pixels, slots->stride, MADV_POPULATE_WRITE);
    slots->written[index % slots->count] = true;
    return image;
}
