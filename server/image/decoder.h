/* What each picture format implements. Only this folder uses it. */
#pragma once

#include "image/color_space.h"
#include "image/rows.h"

/* What becomes of a frame's area before the next frame is drawn. */
enum disposal { DISPOSE_KEEP, DISPOSE_CLEAR, DISPOSE_RESTORE };

/* One frame of an animation: a patch that is drawn on what earlier frames left. */
struct patch {
    struct rect area; /* may overhang the picture's right and bottom edges */
    double seconds;
    enum disposal disposal;
    bool blends;       /* otherwise it replaces what is there */
    struct bytes data; /* where the decoder finds it again */
};

/* A file and what its headers say. Sizes are as stored, before any turning. */
struct source {
    const struct decoder *decoder;
    struct bytes file;
    double most_pixels;

    int width, height;
    enum row_layout layout;
    bool opaque;     /* known to be so; the fourth channel is then at its maximum */
    int most_shrink; /* the largest power of two that the decoder can divide the size by */
    int orientation; /* as in EXIF, 1 to 8 */
    struct color_space color;
    struct buffer *patches; /* of struct patch; empty for a still that is decoded in one piece */
    int plays;
    void *state; /* the decoder's own */
};

/* One run of a decoder. */
struct decoding {
    struct arena *arena;       /* ends with the run */
    const struct patch *patch; /* NULL for the whole still */
    int shrink;                /* rows are ceil(width / shrink) long, and there are ceil(height / shrink) */
    struct row_sink sink;
};

struct decoder {
    const char *name;
    bool (*matches)(struct bytes file);
    /* Fills in the source, without decoding pixels or allocating in proportion to them. */
    bool (*open)(struct arena *arena, struct source *source, struct error *error);
    /* Gives the sink every row, from the top. */
    bool (*decode)(const struct source *source, const struct decoding *decoding, struct error *error);
};

extern const struct decoder png_decoder, jpeg_decoder, webp_decoder, gif_decoder, heic_decoder, avif_decoder;

#define READABLE_FORMATS \
    (FXD_HEIF ? "PNG, APNG, JPEG, WebP, GIF, HEIC and AVIF" : "PNG, APNG, JPEG, WebP and GIF")

/* The patch to decode; for a still, the whole picture and the whole file. */
static inline struct patch decoding_patch(const struct source *source, const struct decoding *decoding)
{
    return decoding->patch
               ? *decoding->patch
               : (struct patch){ .area = { 0, 0, source->width, source->height }, .data = source->file };
}

/* Records the size, or refuses it. Decoders call this as soon as they know it. */
bool source_set_size(struct source *source, int64_t width, int64_t height, struct error *error);

/* Takes the orientation from an EXIF block, with or without its "Exif" prefix. Ignores a broken block. */
void source_read_exif(struct source *source, struct bytes exif);

/* Appends a frame. Like browsers, plays one of 10 ms or less for 100 ms. */
void source_add_patch(struct source *source, struct patch patch);

int source_patch_count(const struct source *source);

/* These fill in the error and return false. */
bool source_cut_off(const struct source *source, struct error *error);
bool source_damaged(const struct source *source, const char *reason, struct error *error);
bool source_out_of_memory(const struct source *source, struct error *error);

static inline bool bytes_have_at(struct bytes bytes, size_t offset, const char *text)
{
    return bytes.size >= offset && bytes_start_with(bytes_after(bytes, offset), text);
}

static inline uint32_t read_little_endian(const uint8_t *bytes, int count)
{
    uint32_t value = 0;
    for (int i = count - 1; i >= 0; i--)
        value = value << 8 | bytes[i];
    return value;
}

static inline uint32_t read_big_endian(const uint8_t *bytes, int count)
{
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}
