#include "encode/webp_lossy.h"

#include "encode/pixel.h"
#include "encode/webp_alpha.h"
#include "encode/yuv.h"

#include <stdlib.h>
#include <webp/encode.h>

/*
 * The codec smears what it draws across a cell, its unit of colour, and REACH pixels beyond. A frame repaints
 * all of that around each change, or the smear would stay behind as a ghost.
 */
enum { CELL = 8, REACH = 2, MACROBLOCK = 16 };

/* The next method up takes twice as long, to save a twentieth; the ones below give a third more bytes. */
enum { METHOD = 2 };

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

/* Whether anything changed within reach of a cell of the patch. */
static bool cell_is_touched(const struct patch *patch, struct rect cell)
{
    int x = patch->rect.x + cell.x, y = patch->rect.y + cell.y;
    int left = GREATER(x - REACH, 0), right = LESSER(x + CELL + REACH, patch->frame->width);
    int top = GREATER(y - REACH, 0), bottom = LESSER(y + CELL + REACH, patch->frame->height);
    for (int row = top; row < bottom; row++)
        if (memcmp(image_at(patch->before, left, row), image_at(patch->frame, left, row),
                   (size_t)(right - left) * 4) != 0)
            return true;
    return false;
}

/* Judged by green alone, which is most of brightness. */
static bool cell_is_flat(const struct image *image, struct rect cell)
{
    int first = image_at(image, cell.x, cell.y)[1];
    for (int y = cell.y; y < cell.y + cell.height; y++)
        for (int x = cell.x; x < cell.x + cell.width; x++)
            if (abs(image_at(image, x, y)[1] - first) > 1)
                return false;
    return true;
}

/*
 * For an opaque patch: makes the cells that need no repainting transparent, so that they cost next to
 * nothing. Flat cells are repainted anyway, since that is as cheap and the faintest ghost would show on them.
 */
static void drop_untouched_cells(struct patch *patch)
{
    struct image *image = &patch->image;
    for (int y = 0; y < image->height; y += CELL)
        for (int x = 0; x < image->width; x += CELL) {
            struct rect cell = { x, y, LESSER(CELL, image->width - x), LESSER(CELL, image->height - y) };
            if (cell_is_touched(patch, cell) || cell_is_flat(image, cell))
                continue;
            for (int row = y; row < y + cell.height; row++)
                memset(image_at(image, x, row), 0, (size_t)cell.width * 4);
            patch->blends = true;
        }
}

int webp_append_to_buffer(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, data, size);
    return true;
}

static bool encode_planes(const struct yuv *planes, bool with_alpha, int quality, struct buffer *out)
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
    WebPConfig config;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, quality))
        return false;
    config.method = METHOD;
    config.exact = true; /* hidden pixels are filled already */
    return WebPEncode(&config, &picture);
}

static void append_number(struct buffer *out, uint32_t number, size_t size)
{
    buffer_append(out, &number, size);
}

/* libwebp has no call that puts a ready ALPH chunk beside the colour of a file. */
static void append_with_alpha(struct buffer *out, struct rect rect, struct bytes alpha,
                              struct bytes color_file)
{
    enum { FEATURES_SIZE = 10 };
    size_t padding = alpha.size % 2;
    buffer_append(out, "RIFF", 4);
    append_number(out, CHUNK_HEADER + FEATURES_SIZE + alpha.size + padding + color_file.size, 4);
    buffer_append(out, "WEBPVP8X", 8);
    append_number(out, FEATURES_SIZE, 4);
    append_number(out, HAS_ALPHA, 4);
    append_number(out, rect.width - 1, 3);
    append_number(out, rect.height - 1, 3);
    buffer_append(out, "ALPH", 4);
    append_number(out, alpha.size, 4);
    buffer_append(out, alpha.data, alpha.size);
    append_number(out, 0, padding);
    buffer_append(out, color_file.data + FILE_HEADER, color_file.size - FILE_HEADER);
}

bool webp_lossy_encode(struct webp_lossy *lossy, struct patch *patch, const struct clip *clip,
                       struct buffer *out)
{
    /* A fainter smear fills the macroblock. It shows only on flat ground, which is cheap to repaint if
     * opaque. */
    patch_widen(patch, clip->opaque ? MACROBLOCK : REACH, CELL);
    patch_cut(patch);
    bool opaque = clip->opaque || image_is_opaque(&patch->image);
    if (opaque && patch->before)
        drop_untouched_cells(patch);
    bool has_alpha = !opaque || patch->blends;
    if (has_alpha)
        yuv_fill_hidden(&patch->image, lossy->scratch);
    struct yuv planes = yuv_in(lossy->planes, patch->rect.width, patch->rect.height, has_alpha);
    yuv_convert(&patch->image, YUV_BT601, &planes);

    /* Fewer alpha levels are asked for to save bytes, and libwebp packs those tighter. */
    if (!has_alpha || patch->alpha_levels > 0)
        return encode_planes(&planes, has_alpha, clip->fidelity.quality, out);
    lossy->color->size = 0;
    if (!encode_planes(&planes, false, clip->fidelity.quality, lossy->color))
        return false;
    append_with_alpha(out, patch->rect,
                      webp_alpha_encode(lossy->alpha, planes.alpha, planes.width, planes.height),
                      buffer_bytes(lossy->color));
    return true;
}
