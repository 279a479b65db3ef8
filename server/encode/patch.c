#include "encode/patch.h"

#include "encode/changes.h"
#include "encode/rounding.h"
#include "image/pixel.h"

/* Unchanged pixels are dropped this many at a time. Singly they would be noise, which costs more. */
enum { RUN = 4 };

bool patch_init(struct patch *patch, const struct encoding *encoding, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    *patch = (struct patch){ .opaque = clip->opaque,
                             .alpha_levels = clip->opaque ? 0 : clip->fidelity.alpha_levels,
                             .color_step = clip->fidelity.color_step };
    return image_new(encoding->arena, clip->width, clip->height, &patch->image, error);
}

void patch_select(struct patch *patch, const struct image *frame, struct rect rect)
{
    patch->rect = rect;
    patch->before = NULL;
    patch->frame = frame;
}

bool patch_find_whole(struct patch *patch, struct encoding *encoding, int index, struct error *error)
{
    patch_select(patch, encoding->frames->get(encoding->frames, index, error),
                 (struct rect){ 0, 0, encoding->clip.width, encoding->clip.height });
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

void patch_widen(struct patch *patch, int margin, int step)
{
    struct rect rect = patch->rect;
    int left = GREATER(rect.x - margin, 0) / step * step, top = GREATER(rect.y - margin, 0) / step * step;
    int right = (rect.x + rect.width + margin + step - 1) / step * step;
    int bottom = (rect.y + rect.height + margin + step - 1) / step * step;
    patch->rect = (struct rect){ left, top, LESSER(right, patch->frame->width) - left,
                                 LESSER(bottom, patch->frame->height) - top };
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
    if (patch->color_step > 1)
        rounding_of_color(patch->frame, rect, patch->color_step, &patch->image);
    if (patch->alpha_levels > 1)
        rounding_of_alpha(patch->frame, rect, patch->alpha_levels, &patch->image);
}

struct image patch_read(struct patch *patch)
{
    struct rect rect = patch->rect;
    if (rect.width == patch->frame->width && patch->color_step <= 1 && patch->alpha_levels <= 1)
        return (struct image){ rect.width, rect.height, image_at(patch->frame, 0, rect.y) };
    patch_cut(patch);
    return patch->image;
}

VECTORISED static bool changes_are_opaque(const uint8_t *before, const uint8_t *after, int count)
{
    uint32_t translucent = 0;
    for (int i = 0; i < count; i++)
        translucent |= pixel_load(before, i) == pixel_load(after, i)
                           ? 0
                           : PIXEL_OPAQUE - pixel_alpha(pixel_load(after, i));
    return !translucent;
}

static inline bool same_run(const uint8_t *a, const uint8_t *b, int x)
{
    return memcmp(a + (size_t)x * 4, b + (size_t)x * 4, RUN * 4) == 0;
}

static void clear_equal(const uint8_t *before, const uint8_t *after, int count, uint8_t *out)
{
    for (int x = 0; x + RUN <= count; x += RUN)
        if (same_run(before, after, x))
            memset(out + (size_t)x * 4, 0, RUN * 4);
}

/* These are unchanged, and would deepen if they were drawn over themselves. */
VECTORISED static void clear_translucent(const uint8_t *after, int count, uint8_t *restrict out)
{
    for (int i = 0; i < count; i++) {
        uint32_t pixel = pixel_load(out, i);
        pixel_store(out, i, pixel_alpha(pixel_load(after, i)) == PIXEL_OPAQUE ? pixel : 0);
    }
}

float patch_unchanged_detail(const struct patch *patch)
{
    struct rect rect = patch->rect;
    int detailed = 0, unchanged = 0;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const uint8_t *before = image_at(patch->before, rect.x, y),
                      *after = image_at(patch->frame, rect.x, y);
        for (int x = 0; x + RUN < rect.width; x += RUN)
            if (!same_run(after, after + 4, x))
                detailed++, unchanged += same_run(before, after, x);
    }
    return (float)unchanged / GREATER(detailed, 1);
}

void patch_drop_unchanged(struct patch *patch)
{
    struct rect rect = patch->rect;
    if (!patch->before)
        return;
    for (int y = rect.y; y < rect.y + rect.height && !patch->opaque; y++)
        if (!changes_are_opaque(image_at(patch->before, rect.x, y), image_at(patch->frame, rect.x, y),
                                rect.width))
            return;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const uint8_t *after = image_at(patch->frame, rect.x, y);
        uint8_t *out = image_at(&patch->image, 0, y - rect.y);
        clear_equal(image_at(patch->before, rect.x, y), after, rect.width, out);
        if (!patch->opaque)
            clear_translucent(after, rect.width, out);
    }
    patch->blends = true;
}
