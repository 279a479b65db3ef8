#include "encode/patch.h"

#include "encode/changes.h"

#include <string.h>

enum { OPAQUE = 255 };

bool patch_init(struct patch *patch, const struct encoding *encoding, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    *patch = (struct patch){ .alpha_levels = clip->opaque ? 0 : clip->fidelity.alpha_levels };
    return image_new(encoding->arena, clip->width, clip->height, &patch->image, error);
}

bool patch_find_whole(struct patch *patch, struct encoding *encoding, int index, struct error *error)
{
    patch->rect = (struct rect){ 0, 0, encoding->clip.width, encoding->clip.height };
    patch->before = NULL;
    patch->frame = encoding->frames->get(encoding->frames, index, error);
    return patch->frame != NULL;
}

bool patch_find_change(struct patch *patch, struct encoding *encoding, int index, struct error *error)
{
    if (index == 0)
        return patch_find_whole(patch, encoding, index, error);
    const struct image *before = encoding->frames->get(encoding->frames, index - 1, error);
    if (!before || !patch_find_whole(patch, encoding, index, error))
        return false;
    patch->before = before;
    patch->rect = changes_between(before, patch->frame);
    return true;
}

/* A pixel as one number, with alpha in its top byte on the little-endian machines that we run on. */
static inline uint32_t pixel_at(const uint8_t *pixels, size_t index)
{
    uint32_t pixel;
    memcpy(&pixel, pixels + index * 4, sizeof pixel);
    return pixel;
}

VECTORISED static void round_alpha(uint8_t *pixels, size_t count, int levels)
{
    float steps_per_unit = (levels - 1) / (float)OPAQUE, units_per_step = 1 / steps_per_unit;
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = pixel_at(pixels, i);
        int step = (int)((int)(pixel >> 24) * steps_per_unit + 0.5f);
        uint32_t alpha = (int)(step * units_per_step + 0.5f);
        pixel = step ? (pixel & 0xffffff) | alpha << 24 : 0;
        memcpy(pixels + i * 4, &pixel, sizeof pixel);
    }
}

void patch_cut(struct patch *patch)
{
    struct rect rect = patch->rect;
    patch->image.width = rect.width;
    patch->image.height = rect.height;
    patch->blends = false;
    for (int y = 0; y < rect.height; y++)
        memcpy(image_at(&patch->image, 0, y), image_at(patch->frame, rect.x, rect.y + y),
               (size_t)rect.width * 4);
    if (patch->alpha_levels > 1)
        round_alpha(patch->image.pixels, image_size(&patch->image) / 4, patch->alpha_levels);
}

VECTORISED static bool changes_are_opaque(const uint8_t *before, const uint8_t *after, int count)
{
    uint32_t translucent = 0;
    for (int i = 0; i < count; i++)
        translucent |= (pixel_at(before, i) != pixel_at(after, i)) & (pixel_at(after, i) >> 24 != OPAQUE);
    return !translucent;
}

VECTORISED static void clear_equal(const uint8_t *before, const uint8_t *after, int count,
                                   uint8_t *restrict out)
{
    for (int i = 0; i < count; i++) {
        uint32_t pixel = pixel_at(before, i) == pixel_at(after, i) ? 0 : pixel_at(after, i);
        memcpy(out + (size_t)i * 4, &pixel, sizeof pixel);
    }
}

void patch_drop_unchanged(struct patch *patch)
{
    struct rect rect = patch->rect;
    if (!patch->before)
        return;
    for (int y = rect.y; y < rect.y + rect.height; y++)
        if (!changes_are_opaque(image_at(patch->before, rect.x, y), image_at(patch->frame, rect.x, y),
                                rect.width))
            return;
    for (int y = rect.y; y < rect.y + rect.height; y++)
        clear_equal(image_at(patch->before, rect.x, y), image_at(patch->frame, rect.x, y), rect.width,
                    image_at(&patch->image, 0, y - rect.y));
    patch->blends = true;
}
