#include "encode/webp_lossy.h"

#include "encode/webp_alpha.h"
#include "encode/webp_cells.h"
#include "encode/webp_hidden.h"
#include "encode/yuv.h"

/* The next method up takes twice as long, to save a twentieth; the ones below give a third more bytes. */
enum { METHOD = 2 };

/* Alpha of more than about a bit for each pixel is dust. Colour is then a small part of the file, and can be
 * hurried. */
enum { DUSTY_PIXELS_PER_BYTE = 6, DUSTY_METHOD = 0 };

/* Frames that blend are mostly smooth shading, which full noise shaping favours over the edges among it. */
enum { BLENDED_NOISE_SHAPING = 100 };

enum { CHUNK_HEADER = 8, FILE_HEADER = 12, HAS_ALPHA = 0x10 };

struct webp_lossy {
    struct buffer *planes, *scratch, *color;
    struct webp_alpha *alpha;
};

struct webp_lossy *webp_lossy_new(struct arena *arena)
{
    struct webp_lossy *lossy = ARENA_NEW(arena, struct webp_lossy);
    *lossy =
        (struct webp_lossy){ buffer_new(arena), buffer_new(arena), buffer_new(arena), webp_alpha_new(arena) };
    return lossy;
}

int webp_append_to_buffer(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, data, size);
    return true;
}

static bool configure(WebPConfig *config, int quality, bool blends)
{
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, quality))
        return false;
    config->method = METHOD;
    if (blends)
        config->sns_strength = BLENDED_NOISE_SHAPING;
    config->exact = true; /* hidden pixels are filled already */
    return true;
}

static bool encode_planes(const struct yuv *planes, bool with_alpha, const WebPConfig *config,
                          struct buffer *out)
{
    WebPPicture picture = { .colorspace = with_alpha ? WEBP_YUV420A : WEBP_YUV420,
                            .width = planes->width,
                            .height = planes->height,
                            .y = planes->y,
                            .u = planes->u,
                            .v = planes->v,
                            .a = with_alpha ? planes->alpha : NULL,
                            .y_stride = planes->width,
                            .uv_stride = (planes->width + 1) / 2,
                            .a_stride = planes->width,
                            .writer = webp_append_to_buffer,
                            .custom_ptr = out };
    return WebPEncode(config, &picture);
}

static void append_number(struct buffer *out, uint32_t number, size_t size)
{
    buffer_append(out, &number, size);
}

/* libwebp has no call that puts a ready ALPH chunk beside the colour of a file. */
static void append_with_alpha(struct buffer *out, const struct yuv *planes, struct bytes alpha,
                              struct bytes color_file)
{
    enum { FEATURES_SIZE = 10 };
    size_t padding = alpha.size % 2;
    buffer_append(out, "RIFF", 4);
    append_number(out, CHUNK_HEADER + FEATURES_SIZE + alpha.size + padding + color_file.size, 4);
    buffer_append(out, "WEBPVP8X", 8);
    append_number(out, FEATURES_SIZE, 4);
    append_number(out, HAS_ALPHA, 4);
    append_number(out, planes->width - 1, 3);
    append_number(out, planes->height - 1, 3);
    buffer_append(out, "ALPH", 4);
    append_number(out, alpha.size, 4);
    buffer_append(out, alpha.data, alpha.size);
    append_number(out, 0, padding);
    buffer_append(out, color_file.data + FILE_HEADER, color_file.size - FILE_HEADER);
}

static bool encode_with_alpha(struct webp_lossy *lossy, const struct yuv *planes, WebPConfig *config,
                              struct buffer *out)
{
    struct bytes alpha = webp_alpha_encode(lossy->alpha, planes->alpha, planes->width, planes->height);
    if (alpha.size > (size_t)planes->width * planes->height / DUSTY_PIXELS_PER_BYTE)
        config->method = DUSTY_METHOD;
    lossy->color->size = 0;
    if (!encode_planes(planes, false, config, lossy->color))
        return false;
    append_with_alpha(out, planes, alpha, buffer_bytes(lossy->color));
    return true;
}

bool webp_lossy_encode(struct webp_lossy *lossy, struct patch *patch, const struct clip *clip,
                       struct buffer *out)
{
    if (patch->before)
        webp_cells_cut(patch, clip, lossy->scratch);
    else
        patch_cut(patch);
    if (patch->rect.width == 0)
        return true;
    bool has_alpha = patch->blends || !(clip->opaque || image_is_opaque(&patch->image));
    if (has_alpha)
        yuv_fill_hidden(&patch->image, clip->fidelity.quality, lossy->scratch);
    struct yuv planes = yuv_in(lossy->planes, patch->rect.width, patch->rect.height, has_alpha);
    yuv_convert(&patch->image, YUV_BT601, &planes);
    if (has_alpha)
        webp_hidden_flatten(&planes);

    WebPConfig config;
    if (!configure(&config, clip->fidelity.quality, patch->blends))
        return false;
    /* Fewer alpha levels are asked for to save bytes, and libwebp packs those tighter. */
    if (!has_alpha || patch->alpha_levels > 0)
        return encode_planes(&planes, has_alpha, &config, out);
    return encode_with_alpha(lossy, &planes, &config, out);
}
