#include "encode/webp_lossy.h"

#include "encode/webp_alpha.h"
#include "encode/webp_cells.h"
#include "encode/webp_file.h"
#include "encode/webp_hidden.h"
#include "encode/yuv.h"

/* The next method up takes twice as long, to save a twentieth; the ones below give a third more bytes. */
enum { METHOD = 2 };

/* Nothing predicts dust, so there the fastest method gives as good a picture for its bytes. */
enum { DUSTY_METHOD = 0 };

/* Dust has a new speck in every 20 to 50 pixels; a moving edge over a photograph, one in a thousand. */
enum { DUSTY_PIXELS_PER_SPECK = 70, SPECK_CONTRAST = 6, SAMPLED_ROW_STEP = 16 };

/* Frames that blend are mostly smooth shading, which full noise shaping favours over the edges among it. */
enum { BLENDED_NOISE_SHAPING = 100 };

struct webp_lossy {
    struct buffer *planes, *scratch;
    struct webp_alpha *alpha;
};

struct webp_lossy *webp_lossy_new(struct arena *arena)
{
    struct webp_lossy *lossy = ARENA_NEW(arena, struct webp_lossy);
    *lossy = (struct webp_lossy){ buffer_new(arena), buffer_new(arena), webp_alpha_new(arena) };
    return lossy;
}

/* How far a pixel's green lies outside that of all four beside it. It must not be at the image's edge. */
static inline int prominence(const struct image *image, int x, int y)
{
    const uint8_t *row = image_at(image, 0, y);
    int left = pixel_green(pixel_load(row, x - 1)), right = pixel_green(pixel_load(row, x + 1));
    int above = pixel_green(pixel_load(image_at(image, 0, y - 1), x)),
        below = pixel_green(pixel_load(image_at(image, 0, y + 1), x));
    int most = GREATER(GREATER(left, right), GREATER(above, below)),
        least = LESSER(LESSER(left, right), LESSER(above, below));
    int green = pixel_green(pixel_load(row, x));
    return GREATER(green - most, least - green);
}

VECTORISED static bool is_dusty(const struct patch *patch)
{
    struct rect rect = patch->rect;
    int specks = 0, pixels = 0;
    for (int y = rect.y + 1; y < rect.y + rect.height - 1; y += SAMPLED_ROW_STEP, pixels += rect.width)
        for (int x = rect.x + 1; x < rect.x + rect.width - 1; x++) {
            int now = prominence(patch->frame, x, y), before = prominence(patch->before, x, y);
            specks += (now > SPECK_CONTRAST) & (before <= 0);
        }
    return specks > pixels / DUSTY_PIXELS_PER_SPECK;
}

static bool configure(WebPConfig *config, const struct patch *patch, int quality)
{
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, quality))
        return false;
    config->method = patch->before && is_dusty(patch) ? DUSTY_METHOD : METHOD;
    if (patch->blends)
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
                            .a_stride = planes->width };
    return webp_file_encode(config, &picture, out);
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

    /* Fewer alpha levels are asked for to save bytes, and libwebp packs those tighter. */
    bool library_codes_alpha = has_alpha && patch->alpha_levels > 0;
    if (has_alpha && !library_codes_alpha)
        webp_file_append_alpha(out,
                               webp_alpha_encode(lossy->alpha, planes.alpha, planes.width, planes.height));
    WebPConfig config;
    return configure(&config, patch, clip->fidelity.quality) &&
           encode_planes(&planes, library_codes_alpha, &config, out);
}
