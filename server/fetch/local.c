#include "fetch/local.h"

#include "base/asset.h"
#include "base/digest.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *picture_name_after(const char *name, const char *scheme)
{
    return strncasecmp(name, scheme, strlen(scheme)) == 0 ? name + strlen(scheme) : NULL;
}

bool picture_name_is_url(const char *name)
{
    return picture_name_after(name, "http://") || picture_name_after(name, "https://");
}

static bool read_data(struct arena *arena, const char *rest, struct bytes *file, struct error *error)
{
    const char *comma = strchr(rest, ',');
    const ptrdiff_t marker = sizeof ";base64" - 1;
    if (!comma || comma - rest < marker || strncasecmp(comma - marker, ";base64", marker) != 0)
        return error_set(error, ERROR_INVALID_VALUE,
                         "A data: picture must look like data:image/png;base64,...");
    return base64_read(arena, comma + 1, file) ||
           error_set(error, ERROR_INVALID_VALUE, "The data: picture is not valid base64.");
}

static bool read_part(const char *name, const struct local_sources *sources, struct bytes *file,
                      struct error *error)
{
    for (int i = 0; i < sources->part_count; i++) {
        if (strcmp(sources->parts[i].name, name) == 0) {
            *file = sources->parts[i].content;
            return true;
        }
    }
    return error_set(error, ERROR_INVALID_VALUE, "The body has no multipart part named `%.60s`.", name);
}

static bool read_sample(struct arena *arena, const char *name, struct bytes *file, struct error *error)
{
    struct buffer *known = buffer_new(arena);
    struct sample sample;
    for (int i = 0; asset_sample(arena, i, &sample); i++) {
        if (strcmp(sample.name, name) == 0) {
            *file = sample.content;
            return true;
        }
        buffer_printf(known, "%ssample:%s", i ? ", " : "", sample.name);
    }
    return error_set(error, ERROR_INVALID_VALUE, "There is no sample:%.60s. The samples are %s.", name,
                     buffer_text(known));
}

static bool read_under_root(struct arena *arena, const char *path, const struct local_sources *sources,
                            struct bytes *file, struct error *error)
{
    if (!sources->file_root)
        return error_set(error, ERROR_ADDRESS_NOT_ALLOWED,
                         "file: pictures are off. Set FXD_FILE_ROOT to the folder that holds them.");
    return file_read_beneath(arena, sources->file_root, path, sources->most_bytes, file, error);
}

bool local_picture(struct arena *arena, const char *name, const struct local_sources *sources,
                   struct bytes *file, struct error *error)
{
    const char *rest;
    if ((rest = picture_name_after(name, "data:")))
        return read_data(arena, rest, file, error);
    if ((rest = picture_name_after(name, "part:")))
        return read_part(rest, sources, file, error);
    if ((rest = picture_name_after(name, "sample:")))
        return read_sample(arena, rest, file, error);
    if ((rest = picture_name_after(name, "file:")))
        return read_under_root(arena, rest, sources, file, error);
    if (sources->plain_paths && !picture_name_is_url(name))
        return file_read(arena, name, file, error);
    return error_set(error, ERROR_ADDRESS_NOT_ALLOWED, "This picture cannot be read from here.");
}
