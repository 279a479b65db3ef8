/*
 * A ZIP of numbered PNG frames and a manifest, stored without compression. A piece is a CRC and then that PNG
 * file. A ZIP library would read every frame again in the join, while the other cores wait.
 */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <isa-l/crc.h>
#include <string.h>

#define FRAME_NAME "frame_%04d.png"

enum {
    DOS_DATE = 1 << 5 | 1, /* 1 January 1980, the format's first day, so that the bytes repeat */
    PLAIN_VERSION = 10,
    ZIP64_VERSION = 45,
    MADE_ON_UNIX = 3 << 8,
    FILE_MODE = 0100644,
};

/* What an entry's header and its line in the directory both say. Numbers are little-endian, as the CPU's are.
 */
struct description {
    uint16_t version, flags, method, time, date;
    uint32_t checksum, stored_size, size;
    uint16_t name_size, extra_size;
} __attribute__((packed));

struct directory_line {
    char signature[4];
    uint16_t made_by;
    struct description description;
    uint16_t comment_size, disk, internal_attributes, dos_attributes, mode;
    uint32_t offset;
} __attribute__((packed));

struct ending {
    char signature[4];
    uint16_t disk, directory_disk, count_here, count;
    uint32_t directory_size, directory_offset;
    uint16_t comment_size;
} __attribute__((packed));

/* With its locator. Only the count of entries can outgrow the plain ending, since a result is under 2 GiB. */
struct zip64_ending {
    char signature[4];
    uint64_t size_of_rest;
    uint16_t made_by, version;
    uint32_t disk, directory_disk;
    uint64_t count_here, count, directory_size, directory_offset;
    char locator_signature[4];
    uint32_t ending_disk;
    uint64_t ending_offset;
    uint32_t disk_count;
} __attribute__((packed));

struct archive {
    FILE *out;
    uint32_t size, count;
    struct buffer *directory;
};

static uint32_t checksum_of(struct bytes content)
{
    return crc32_gzip_refl(0, content.data, content.size);
}

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    uint32_t checksum = 0;
    buffer_append(piece, &checksum, sizeof checksum);
    if (!png_encoder.piece(encoding, index, piece, error))
        return false;
    checksum = checksum_of(bytes_after(buffer_bytes(piece), sizeof checksum));
    memcpy(piece->data, &checksum, sizeof checksum);
    return true;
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

static void add_entry(struct archive *archive, const char *name, struct excerpt content, uint32_t checksum,
                      struct splicer *splicer)
{
    struct directory_line line = {
        .signature = "PK\1\2",
        .made_by = MADE_ON_UNIX | PLAIN_VERSION,
        .description = { .version = PLAIN_VERSION,
                         .date = DOS_DATE,
                         .checksum = checksum,
                         .stored_size = content.size,
                         .size = content.size,
                         .name_size = strlen(name) },
        .mode = FILE_MODE,
        .offset = archive->size,
    };
    buffer_append(archive->directory, &line, sizeof line);
    buffer_append(archive->directory, name, strlen(name));
    fputs("PK\3\4", archive->out);
    fwrite(&line.description, sizeof line.description, 1, archive->out);
    fputs(name, archive->out);
    splicer_write(splicer, archive->out, content);
    archive->size += sizeof line.signature + sizeof line.description + strlen(name) + content.size;
    archive->count++;
}

static void end_archive(const struct archive *archive)
{
    uint32_t directory_size = archive->directory->size;
    fwrite(archive->directory->data, 1, directory_size, archive->out);
    if (archive->count >= UINT16_MAX) {
        struct zip64_ending ending = {
            .signature = "PK\6\6",
            .size_of_rest =
                offsetof(struct zip64_ending, locator_signature) - offsetof(struct zip64_ending, made_by),
            .made_by = MADE_ON_UNIX | ZIP64_VERSION,
            .version = ZIP64_VERSION,
            .count_here = archive->count,
            .count = archive->count,
            .directory_size = directory_size,
            .directory_offset = archive->size,
            .locator_signature = "PK\6\7",
            .ending_offset = archive->size + directory_size,
            .disk_count = 1,
        };
        fwrite(&ending, sizeof ending, 1, archive->out);
    }
    uint16_t count = LESSER(archive->count, UINT16_MAX);
    struct ending ending = { .signature = "PK\5\6",
                             .count_here = count,
                             .count = count,
                             .directory_size = directory_size,
                             .directory_offset = archive->size };
    fwrite(&ending, sizeof ending, 1, archive->out);
}

static bool join(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)error;
    struct archive archive = { .out = out, .directory = buffer_new(encoding->arena) };
    struct bytes manifest = write_manifest(encoding->arena, &encoding->clip);
    add_entry(&archive, "manifest.json", (struct excerpt){ .data = manifest.data, .size = manifest.size },
              checksum_of(manifest), NULL);
    for (int i = 0; i < encoding->clip.frame_count; i++)
        add_entry(&archive, arena_printf(encoding->arena, FRAME_NAME, i), pieces[i].body,
                  *(const uint32_t *)pieces[i].heading, encoding->splicer);
    end_archive(&archive);
    return true;
}

const struct encoder zip_encoder = {
    .media_type = "application/zip",
    .extension = "zip",
    .makes_animations = true,
    .has_alpha = true,
    .heading_size = sizeof(uint32_t),
    .plan = png_writer_plan,
    .piece = encode_frame,
    .join = join,
};
