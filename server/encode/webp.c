/*
 * WebP, still or animated. Each frame's changed rectangle is encoded as a picture of its own, and joining
 * lines them up. A piece is a `struct heading` and that picture, or empty when its frame repeats.
 */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/webp_file.h"
#include "encode/webp_lossy.h"

/* The next effort up takes four times as long, to save a tenth. */
enum { LOSSLESS_QUALITY = 100, LOSSLESS_EFFORT = 0 };

struct heading {
    struct placement placement;
    int has_alpha_chunk;
};

struct webp_writer {
    struct patch patch;
    struct webp_lossy *lossy;
};

static struct webp_writer *writer_of(struct encoding *encoding, struct error *error)
{
    if (encoding->scratch)
        return encoding->scratch;
    struct webp_writer *writer = ARENA_NEW(encoding->arena, struct webp_writer);
    if (!patch_init(&writer->patch, encoding, error))
        return NULL;
    writer->lossy = webp_lossy_new(encoding->arena);
    return encoding->scratch = writer;
}

static bool check_size(struct encoding *encoding, struct buffer *plan, struct error *error)
{
    (void)plan;
    const struct clip *clip = &encoding->clip;
    if (GREATER(clip->width, clip->height) <= WEBP_MAX_DIMENSION)
        return true;
    return error_set(error, ERROR_OVER_LIMIT, "A WebP is at most %d pixels a side, not %d x %d.",
                     WEBP_MAX_DIMENSION, clip->width, clip->height);
}

static bool encode_lossless(const struct image *image, struct buffer *out)
{
    WebPConfig config;
    WebPPicture picture = { .use_argb = true, .width = image->width, .height = image->height };
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT))
        return false;
    bool encoded = WebPPictureImportRGBA(&picture, image->pixels, image->width * 4) &&
                   webp_file_encode(&config, &picture, out);
    WebPPictureFree(&picture);
    return encoded;
}

static bool encode_patch(struct webp_writer *writer, const struct clip *clip, struct buffer *out)
{
    struct patch *patch = &writer->patch;
    if (clip->fidelity.quality < LOSSLESS_QUALITY)
        return webp_lossy_encode(writer->lossy, patch, clip, out);
    patch_widen(patch, 0, 2); /* offsets in the file are even */
    patch_cut(patch);
    patch_drop_unchanged(patch);
    return encode_lossless(&patch->image, out);
}

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct webp_writer *writer = writer_of(encoding, error);
    if (!writer || !patch_find_change(&writer->patch, encoding, index, error))
        return false;
    if (writer->patch.rect.width == 0)
        return true;
    buffer_append(piece, &(struct heading){ 0 }, sizeof(struct heading));
    if (!encode_patch(writer, &encoding->clip, piece))
        return error_set(error, ERROR_RENDER_FAILED, "libwebp could not encode frame %d.", index);
    *(struct heading *)piece->data = (struct heading){
        { writer->patch.rect, writer->patch.blends },
        webp_file_has_alpha_chunk(bytes_after(buffer_bytes(piece), sizeof(struct heading))),
    };
    if (writer->patch.rect.width == 0)
        piece->size = 0;
    return true;
}

static struct webp_frame frame_of(struct piece piece, int milliseconds)
{
    return (struct webp_frame){ ((const struct heading *)piece.heading)->placement, piece.body,
                                milliseconds };
}

static int delay_of(struct encoding *encoding, int first, int end)
{
    const struct clip *clip = &encoding->clip;
    if ((clip->starts[end] - clip->starts[first]) * MILLISECONDS < WEBP_MOST_MILLISECONDS - 1)
        return changes_delay(clip, first, end, MILLISECONDS);
    adjustments_add(encoding->adjustments, "delay=%d (WebP's longest, in seconds)",
                    WEBP_MOST_MILLISECONDS / MILLISECONDS);
    return WEBP_MOST_MILLISECONDS;
}

/* Readers take a lone frame for a still, which has no length. An invisible second one prevents that. */
static bool add_blank_frame(struct encoding *encoding, struct webp_frame frames[static 2])
{
    const struct clip *clip = &encoding->clip;
    struct buffer *blank = buffer_new(encoding->arena);
    if (!encode_lossless(&(struct image){ 1, 1, (uint8_t[4]){ 0 } }, blank))
        return false;
    int milliseconds = delay_of(encoding, clip->frame_count - 1, clip->frame_count);
    frames[1] = (struct webp_frame){ { { 0, 0, 1, 1 }, .blends = true },
                                     { .data = blank->data, .size = blank->size },
                                     milliseconds };
    frames[0].milliseconds -= milliseconds;
    return true;
}

static bool join(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    if (clip->frame_count == 1) {
        webp_file_write_still(out, encoding->splicer, clip, pieces[0].body,
                              ((const struct heading *)pieces[0].heading)->has_alpha_chunk);
        return true;
    }
    struct webp_frame *frames = ARENA_ARRAY(encoding->arena, struct webp_frame, clip->frame_count);
    int count = 0;
    for (int i = 0, next; i < clip->frame_count; i = next) {
        next = changes_next(clip, pieces, i);
        frames[count++] = frame_of(pieces[i], delay_of(encoding, i, next));
    }
    if (count == 1 && !add_blank_frame(encoding, frames))
        return error_set(error, ERROR_RENDER_FAILED, "libwebp could not encode a blank frame.");
    webp_file_write_animation(out, encoding->splicer, clip, frames, GREATER(count, 2));
    return true;
}

const struct encoder webp_encoder = {
    .media_type = "image/webp",
    .extension = "webp",
    .makes_stills = true,
    .makes_animations = true,
    .has_alpha = true,
    .looks_back = true,
    .most_fps = BROWSER_MOST_FPS,
    .heading_size = sizeof(struct heading),
    .plan = check_size,
    .piece = encode_frame,
    .join = join,
};
