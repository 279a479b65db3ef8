/* A ZIP of numbered PNG frames and a manifest. Each piece is one PNG file. */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <zip.h>

#define FRAME_NAME "frame_%04d.png"

/* Every entry is dated 1 January 1980, the format's first day, so that the bytes repeat. */
enum { DOS_DATE = 1 << 5 | 1, COPY_STEP = 64 * 1024 };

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

static bool write_archive(struct encoding *encoding, const struct bytes *pieces, zip_source_t *memory)
{
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!archive)
        return false;
    zip_source_keep(memory);
    bool added = add_entry(archive, "manifest.json", write_manifest(encoding->arena, &encoding->clip));
    for (int i = 0; added && i < encoding->clip.frame_count; i++)
        added = add_entry(archive, arena_printf(encoding->arena, FRAME_NAME, i), pieces[i]);
    if (added && zip_close(archive) == 0)
        return true;
    zip_discard(archive);
    return false;
}

static bool copy_out(zip_source_t *memory, FILE *out)
{
    if (zip_source_open(memory) < 0)
        return false;
    uint8_t step[COPY_STEP];
    zip_int64_t size;
    while ((size = zip_source_read(memory, step, sizeof step)) > 0)
        fwrite(step, 1, size, out);
    return size == 0;
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    bool written = memory && write_archive(encoding, pieces, memory) && copy_out(memory, out);
    zip_source_free(memory);
    return written || error_set(error, ERROR_RENDER_FAILED, "There is no memory left to write the ZIP.");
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
