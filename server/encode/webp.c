/*
 * WebP, still or animated. Each frame's changed rectangle is encoded as a picture of its own, and joining
 * muxes them. A piece is a `struct placement` and that picture, or empty when its frame repeats.
 */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/webp_lossy.h"

#include <webp/encode.h>
#include <webp/mux.h>

/* The next effort up takes four times as long, to save a tenth. */
enum { LOSSLESS_QUALITY = 100, LOSSLESS_EFFORT = 0 };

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
    WebPPicture picture = { .use_argb = true,
                            .width = image->width,
                            .height = image->height,
                            .writer = webp_append_to_buffer,
                            .custom_ptr = out };
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT))
        return false;
    bool encoded =
        WebPPictureImportRGBA(&picture, image->pixels, image->width * 4) && WebPEncode(&config, &picture);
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
    buffer_append(piece, &(struct placement){ 0 }, sizeof(struct placement));
    if (!encode_patch(writer, &encoding->clip, piece))
        return error_set(error, ERROR_RENDER_FAILED, "libwebp could not encode frame %d.", index);
    *(struct placement *)piece->data = (struct placement){ writer->patch.rect, writer->patch.blends };
    if (writer->patch.rect.width == 0)
        piece->size = 0;
    return true;
}

static bool add_frame(WebPMux *mux, struct bytes piece, int milliseconds)
{
    const struct placement *placement = (const struct placement *)piece.data;
    struct bytes picture = placement_content(piece);
    WebPMuxFrameInfo frame = { .bitstream = { picture.data, picture.size },
                               .x_offset = placement->rect.x,
                               .y_offset = placement->rect.y,
                               .duration = milliseconds,
                               .id = WEBP_CHUNK_ANMF,
                               .dispose_method = WEBP_MUX_DISPOSE_NONE,
                               .blend_method = placement->blends ? WEBP_MUX_BLEND : WEBP_MUX_NO_BLEND };
    return WebPMuxPushFrame(mux, &frame, false) == WEBP_MUX_OK;
}

/* The muxer would turn a lone frame into a still, which has no length. An invisible second one prevents that.
 */
static bool add_motionless_frames(WebPMux *mux, struct encoding *encoding, struct bytes piece)
{
    const struct clip *clip = &encoding->clip;
    struct buffer *blank = buffer_new(encoding->arena);
    buffer_append(blank, &(struct placement){ .blends = true }, sizeof(struct placement));
    int last = clip->frame_count - 1;
    return encode_lossless(&(struct image){ 1, 1, (uint8_t[4]){ 0 } }, blank) &&
           add_frame(mux, piece, changes_delay(clip, 0, last, MILLISECONDS)) &&
           add_frame(mux, buffer_bytes(blank), changes_delay(clip, last, last + 1, MILLISECONDS));
}

static bool add_frames(WebPMux *mux, struct encoding *encoding, const struct bytes *pieces)
{
    const struct clip *clip = &encoding->clip;
    if (changes_next(clip, pieces, 0) == clip->frame_count)
        return add_motionless_frames(mux, encoding, pieces[0]);
    for (int i = 0, next; i < clip->frame_count; i = next) {
        next = changes_next(clip, pieces, i);
        if (!add_frame(mux, pieces[i], changes_delay(clip, i, next, MILLISECONDS)))
            return false;
    }
    return true;
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    if (clip->frame_count == 1) {
        struct bytes still = placement_content(pieces[0]);
        return formats_join_still(encoding, &still, out, error);
    }
    WebPMux *mux = WebPMuxNew();
    WebPData file = { 0 };
    bool joined =
        mux && add_frames(mux, encoding, pieces) &&
        WebPMuxSetCanvasSize(mux, clip->width, clip->height) == WEBP_MUX_OK &&
        WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){ .loop_count = clip->plays }) == WEBP_MUX_OK &&
        WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    if (joined)
        fwrite(file.bytes, 1, file.size, out);
    WebPDataClear(&file);
    WebPMuxDelete(mux);
    return joined || error_set(error, ERROR_RENDER_FAILED, "libwebp could not join the frames.");
}

const struct encoder webp_encoder = {
    .media_type = "image/webp",
    .extension = "webp",
    .makes_stills = true,
    .makes_animations = true,
    .has_alpha = true,
    .looks_back = true,
    .most_fps = BROWSER_MOST_FPS,
    .plan = check_size,
    .frame = encode_frame,
    .join = join,
};
