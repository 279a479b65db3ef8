/*
 * WebP, still or animated. Each frame's changed rectangle is encoded as a picture of its own, and joining
 * muxes them. A piece is a `struct rect` and that picture, or empty when its frame repeats.
 */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/patch.h"
#include "encode/yuv.h"

#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum { LOSSLESS_QUALITY = 100, MACROBLOCK = 16, LOSSY_REACH = 4 };

struct webp_writer {
    struct patch patch;
    struct buffer *planes;
};

static struct webp_writer *writer_of(struct encoding *encoding, struct error *error)
{
    if (encoding->scratch)
        return encoding->scratch;
    struct webp_writer *writer = ARENA_NEW(encoding->arena, struct webp_writer);
    if (!patch_init(&writer->patch, encoding, error))
        return NULL;
    writer->planes = buffer_new(encoding->arena);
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

/* Adds a margin, then moves each edge outwards to a multiple of `step`, within the frame. */
static void widen(struct patch *patch, int margin, int step)
{
    struct rect rect = patch->rect;
    int left = GREATER(rect.x - margin, 0) / step * step, top = GREATER(rect.y - margin, 0) / step * step;
    int right = (rect.x + rect.width + margin + step - 1) / step * step;
    int bottom = (rect.y + rect.height + margin + step - 1) / step * step;
    patch->rect = (struct rect){ left, top, LESSER(right, patch->frame->width) - left,
                                 LESSER(bottom, patch->frame->height) - top };
}

/*
 * A lossy codec smears what it draws across its macroblock and a little beyond. The rectangle takes in all of
 * that, or the smear would stay behind as a ghost; and it keeps to one grid, so still content looks the same.
 */
static bool prepare_lossy(struct webp_writer *writer, const struct clip *clip, WebPConfig *config,
                          WebPPicture *picture)
{
    struct patch *patch = &writer->patch;
    widen(patch, LOSSY_REACH, MACROBLOCK);
    patch_cut(patch);
    bool opaque = clip->opaque || image_is_opaque(&patch->image);
    if (!opaque)
        yuv_fill_hidden(&patch->image);
    struct yuv planes = yuv_in(writer->planes, patch->rect.width, patch->rect.height, !opaque);
    yuv_convert(&patch->image, YUV_BT601, &planes);
    picture->colorspace = opaque ? WEBP_YUV420 : WEBP_YUV420A;
    picture->width = picture->y_stride = picture->a_stride = planes.width;
    picture->height = planes.height;
    picture->uv_stride = (planes.width + 1) / 2;
    picture->y = planes.y;
    picture->u = planes.u;
    picture->v = planes.v;
    picture->a = opaque ? NULL : planes.alpha;
    config->quality = clip->fidelity.quality;
    config->method = 2;
    config->segments = 4;
    config->sns_strength = 50;
    config->filter_strength = 60;
    config->alpha_filtering = 1;
    config->alpha_compression = 1;
    config->exact = 1;
    return true;
}

/* Offsets in the file are even. */
static bool prepare_lossless(struct patch *patch, WebPConfig *config, WebPPicture *picture)
{
    widen(patch, 0, 2);
    patch_cut(patch);
    config->lossless = true;
    config->method = 0;
    config->quality = 0;
    picture->use_argb = true;
    picture->width = patch->rect.width;
    picture->height = patch->rect.height;
    return WebPPictureImportRGBA(picture, patch->image.pixels, picture->width * 4);
}

static int append_to_piece(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, data, size);
    return true;
}

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct webp_writer *writer = writer_of(encoding, error);
    if (!writer || !patch_find_change(&writer->patch, encoding, index, error))
        return false;
    if (writer->patch.rect.width == 0)
        return true;
    WebPConfig config;
    WebPPicture picture = { .writer = append_to_piece, .custom_ptr = piece };
    bool encoded =
        WebPConfigInit(&config) && (encoding->clip.fidelity.quality == LOSSLESS_QUALITY
                                        ? prepare_lossless(&writer->patch, &config, &picture)
                                        : prepare_lossy(writer, &encoding->clip, &config, &picture));
    buffer_append(piece, &writer->patch.rect, sizeof(struct rect));
    encoded = encoded && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return encoded ||
           error_set(error, ERROR_RENDER_FAILED, "libwebp could not encode frame %d (its error %d).", index,
                     picture.error_code);
}

static WebPData picture_in(struct bytes piece)
{
    return (WebPData){ piece.data + sizeof(struct rect), piece.size - sizeof(struct rect) };
}

static bool add_frame(WebPMux *mux, struct bytes piece, int milliseconds)
{
    const struct rect *rect = (const struct rect *)piece.data;
    WebPMuxFrameInfo frame = { .bitstream = picture_in(piece),
                               .x_offset = rect->x,
                               .y_offset = rect->y,
                               .duration = milliseconds,
                               .id = WEBP_CHUNK_ANMF,
                               .dispose_method = WEBP_MUX_DISPOSE_NONE,
                               .blend_method = WEBP_MUX_NO_BLEND };
    return WebPMuxPushFrame(mux, &frame, false) == WEBP_MUX_OK;
}

static bool add_frames(WebPMux *mux, const struct clip *clip, const struct bytes *pieces)
{
    for (int i = 0, next; i < clip->frame_count; i = next) {
        next = changes_next(clip, pieces, i);
        if (!add_frame(mux, pieces[i], changes_delay(clip, i, next, MILLISECONDS)))
            return false;
    }
    return WebPMuxSetCanvasSize(mux, clip->width, clip->height) == WEBP_MUX_OK &&
           WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){ .loop_count = clip->plays }) == WEBP_MUX_OK;
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    if (encoding->clip.frame_count == 1) {
        WebPData still = picture_in(pieces[0]);
        fwrite(still.bytes, 1, still.size, out);
        return true;
    }
    WebPMux *mux = WebPMuxNew();
    WebPData file = { 0 };
    bool joined =
        mux && add_frames(mux, &encoding->clip, pieces) && WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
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
    .most_fps = BROWSER_MOST_FPS,
    .plan = check_size,
    .frame = encode_frame,
    .join = join,
};
