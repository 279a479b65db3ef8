#include "fetch/gather.h"

#include <math.h>

static bool gather_one(struct arena *arena, const char *name, struct gathering *gathering, struct bytes *file,
                       struct error *error)
{
    if (!picture_name_is_url(name))
        return local_picture(arena, name, &gathering->local, file, error) &&
               (!picture_name_after(name, "file:") || claim_grow(gathering->claim, file->size, error));
    struct fetched fetched;
    if (!remote_fetch(gathering->remote, arena, name, gathering->patience, gathering->claim, &fetched, error))
        return false;
    *file = fetched.content;
    gathering->fresh_for = fmin(gathering->fresh_for, fetched.fresh_for);
    return true;
}

bool gather_pictures(struct arena *arena, const struct binding *binding, struct gathering *gathering,
                     struct bytes files[BINDING_MOST_PICTURES], struct error *error)
{
    for (int slot = 0; slot < binding->picture_count; slot++) {
        if (!gather_one(arena, binding->pictures[slot].name, gathering, &files[slot], error)) {
            error_locate(error, binding->pictures[slot].pointer);
            return false;
        }
    }
    return true;
}
