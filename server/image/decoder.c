#include "image/decoder.h"

#include <libexif/exif-data.h>

enum {
    /* Buffers hold several whole rows, so a side needs a limit of its own. */
    LONGEST_SIDE = 250000,
    /* libexif reads no further. */
    LONGEST_EXIF = 0xfffe,
};

static const double SHORTEST_DELAY = 0.0101, STAND_IN_DELAY = 0.1;

bool source_set_size(struct source *source, int64_t width, int64_t height, struct error *error)
{
    if (width < 1 || height < 1)
        return source_damaged(source, "its width or height is 0", error);
    double pixels = (double)width * (double)height;
    if (pixels > source->most_pixels)
        return error_set(error, ERROR_OVER_LIMIT,
                         "The picture is %lld x %lld, which is %.0f pixels; the limit is %.0f "
                         "(FXD_MAX_SOURCE_PIXELS).",
                         (long long)width, (long long)height, pixels, source->most_pixels);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return error_set(error, ERROR_OVER_LIMIT,
                         "The picture is %lld x %lld; no side may be longer than %d.", (long long)width,
                         (long long)height, LONGEST_SIDE);
    source->width = (int)width;
    source->height = (int)height;
    return true;
}

void source_read_exif(struct source *source, struct bytes exif)
{
    static const char prefix[] = "Exif\0";
    if (!exif.size)
        return;
    struct buffer block = { 0 };
    if (!bytes_start_with(exif, prefix))
        buffer_append(&block, prefix, sizeof prefix);
    buffer_append(&block, exif.data, LESSER(exif.size, LONGEST_EXIF));

    ExifData *data = exif_data_new();
    if (data) {
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(data, block.data, block.size);
        const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
        if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
            int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data));
            if (orientation >= 1 && orientation <= 8)
                source->orientation = orientation;
        }
        exif_data_unref(data);
    }
    buffer_free(&block);
}

void source_add_patch(struct source *source, struct patch patch)
{
    if (patch.seconds < SHORTEST_DELAY)
        patch.seconds = STAND_IN_DELAY;
    buffer_append(source->patches, &patch, sizeof patch);
}

int source_patch_count(const struct source *source)
{
    return (int)(source->patches->size / sizeof(struct patch));
}

bool source_cut_off(const struct source *source, struct error *error)
{
    return error_set(error, ERROR_DAMAGED_PICTURE,
                     "The %s file is cut off or damaged: it ends after %zu bytes, before the picture does.",
                     source->decoder->name, source->file.size);
}

bool source_damaged(const struct source *source, const char *reason, struct error *error)
{
    int length = (int)strlen(reason);
    while (length && strchr(". \n", reason[length - 1]))
        length--;
    return error_set(error, ERROR_DAMAGED_PICTURE, "The %s file is damaged or cut off: %.*s.",
                     source->decoder->name, length, reason);
}

bool source_out_of_memory(const struct source *source, struct error *error)
{
    return error_out_of_memory(error, "to read a %d x %d %s picture", source->width, source->height,
                               source->decoder->name);
}
