/* A ZIP of numbered PNG frames and a manifest. Each piece is one PNG file. */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <zip.h>

#define FRAME_NAME "frame_%04d.png"

/* Every entry is dated 1 January 1980, the format's first day, so that the bytes repeat. */
enum { DOS_DATE = 1 << 5 | 1 };

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    return png_encoder.frame(encoding, index, piece, error);
}

static struct bytes write_manifest(struct arena *arena, const struct clip *clip)
{
    struct buffer *json = buffer_new(arena);
    buffer_printf(json,
                  "{\n  \"width\": %d,\n  \"height\": %d,\n  \"fps\": %.10g,\n  \"duration\": %.10g,\n"
                  "  \"plays\": %d,\n  \"frames\": [\n",
                  clip->width, clip->height, clip->fps, clip->starts[clip->frame_count], clip->plays);
    for (int i = 0; i < clip->frame_count; i++)
        buffer_printf(json, "    {\"file\": \"" FRAME_NAME "\", \"start\": %.10g, \"duration\": %.10g}%s\n",
                      i, clip->starts[i], clip->starts[i + 1] - clip->starts[i],
                      i + 1 < clip->frame_count ? "," : "");
    buffer_printf(json, "  ]\n}\n");
    return buffer_bytes(json);
}

static bool add_entry(zip_t *archive, const char *name, struct bytes content)
{
    zip_source_t *source = zip_source_buffer(archive, content.data, content.size, 0);
    zip_int64_t entry = source ? zip_file_add(archive, name, source, 0) : -1;
    if (entry < 0) {
        zip_source_free(source);
        return false;
    }
    return zip_set_file_compression(archive, entry, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive, entry, 0, DOS_DATE, 0) == 0;
}

/* An archive that does not exist yet, as libzip sees it. What it writes goes straight to the file. */
static zip_int64_t serve_file(void *file, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_WRITE:
        return (zip_int64_t)fwrite(data, 1, size, file);
    case ZIP_SOURCE_SEEK_WRITE:
        return fseek(file, seek->offset, seek->whence);
    case ZIP_SOURCE_TELL_WRITE:
        return ftell(file);
    default:
        return 0;
    }
}

static bool write_archive(struct encoding *encoding, const struct bytes *pieces, zip_t *archive)
{
    bool added = add_entry(archive, "manifest.json", write_manifest(encoding->arena, &encoding->clip));
    for (int i = 0; added && i < encoding->clip.frame_count; i++)
        added = add_entry(archive, arena_printf(encoding->arena, FRAME_NAME, i), pieces[i]);
    if (added && zip_close(archive) == 0)
        return true;
    zip_discard(archive);
    return false;
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    zip_source_t *file = zip_source_function_create(serve_file, out, NULL);
    zip_t *archive = file ? zip_open_from_source(file, ZIP_TRUNCATE, NULL) : NULL;
    if (!archive)
        zip_source_free(file);
    return (archive && write_archive(encoding, pieces, archive)) ||
           error_out_of_memory(error, "to write the ZIP");
}

const struct encoder zip_encoder = {
    .media_type = "application/zip",
    .extension = "zip",
    .makes_animations = true,
    .has_alpha = true,
    .plan = png_writer_plan,
    .frame = encode_frame,
    .join = join,
};
