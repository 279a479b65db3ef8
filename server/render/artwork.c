#include "render/artwork.h"

#include <math.h>
#include <string.h>

enum { TEXTURE_SIDE = 1024 };

static bool is_slot(struct picture_ref picture, int slot)
{
    return picture.name && picture.slot == slot;
}

/* The part of a mask that lies over the visible part of the source. */
static struct crop crop_like_source(const struct production *production, const struct layout *layout,
                                    const struct picture_info *mask)
{
    if (production->effect->source_use != SOURCE_FITTED)
        return (struct crop){ 0, 0, mask->width, mask->height };
    struct crop from = layout->source.from;
    double across = (double)mask->width / production->source->width;
    double down = (double)mask->height / production->source->height;
    return (struct crop){ from.x * across, from.y * down,
                          fmin(from.width * across, mask->width - from.x * across),
                          fmin(from.height * down, mask->height - from.y * down) };
}

/* Decides a picture's placement from its role, and returns the size of its image. */
static struct size place(const struct production *production, const struct layout *layout, int slot,
                         struct placement *placement)
{
    const struct request *request = production->request;
    const struct picture_info *picture = picture_info(production->pictures[slot]);
    struct size size = layout->canvas;
    if (is_slot(request->background.picture, slot)) {
        *placement = layout_cover(picture, (struct rect){ 0, 0, size.width, size.height });
    } else if (!is_slot(request->source, slot)) {
        size = (struct size){ layout->source.to.width, layout->source.to.height };
        *placement = (struct placement){ .from = crop_like_source(production, layout, picture),
                                         .to = { 0, 0, size.width, size.height } };
    } else if (production->effect->source_use == SOURCE_FITTED) {
        *placement = layout->source;
    } else {
        size = layout_reduced(picture, TEXTURE_SIDE);
        *placement = (struct placement){ { 0, 0, picture->width, picture->height },
                                         { 0, 0, size.width, size.height },
                                         request->filter == FILTER_NEAREST };
    }
    return size;
}

static bool fit_picture(struct arena *arena, struct artwork *artwork, struct production *production, int slot,
                        const struct bytes *fitted, struct error *error)
{
    struct image *image = &artwork->pictures[slot];
    struct size size = place(production, &artwork->layout, slot, &artwork->placements[slot]);
    bool is_source = is_slot(production->request->source, slot);
    /* It is written again for every frame, so there is nothing to read or to borrow yet. */
    if (is_source && production->source_plays) {
        artwork->source_frame = ARTWORK_UNREAD;
        return image_new(arena, size.width, size.height, image, error);
    }
    if (fitted) {
        *image = (struct image){ size.width, size.height, (uint8_t *)fitted[slot].data };
        return fitted[slot].size == image_size(image) ||
               error_set(error, ERROR_RENDER_FAILED, "The plan does not match the request.");
    }
    return image_new(arena, size.width, size.height, image, error) &&
           production_read(production, slot, is_source ? artwork->source_frame : 0,
                           &artwork->placements[slot], image, error);
}

static void fill(struct image *image, struct color color)
{
    const float premultiplied[] = { color.r * color.a, color.g * color.a, color.b * color.a, color.a };
    uint8_t pixel[4];
    for (int i = 0; i < 4; i++)
        pixel[i] = (uint8_t)lroundf(premultiplied[i] * 255);
    for (int x = 0; x < image->width; x++)
        memcpy(image_at(image, x, 0), pixel, sizeof pixel);
    for (int y = 1; y < image->height; y++)
        memcpy(image_at(image, 0, y), image->pixels, (size_t)image->width * sizeof pixel);
}

static bool make_under(struct arena *arena, struct artwork *artwork, const struct production *production,
                       struct error *error)
{
    const struct backdrop *background = &production->request->background;
    struct size canvas = artwork->layout.canvas;
    if (background->picture.name) {
        artwork->under = artwork->pictures[background->picture.slot];
    } else if (background->color.a > 0) {
        if (!image_new(arena, canvas.width, canvas.height, &artwork->under, error))
            return false;
        fill(&artwork->under, background->color);
    }
    if (production->encoder->has_alpha)
        return true;

    struct image white;
    if (!image_new(arena, canvas.width, canvas.height, &white, error))
        return false;
    memset(white.pixels, 255, image_size(&white));
    if (artwork->under.pixels)
        image_compose(&artwork->under, &white, &white);
    artwork->under = white;
    return true;
}

bool artwork_open(struct arena *arena, struct artwork *artwork, struct production *production,
                  struct layout layout, int source_frame, const struct bytes *fitted, struct error *error)
{
    *artwork = (struct artwork){ .layout = layout, .source_frame = source_frame };
    for (int slot = 0; slot < production->binding->picture_count; slot++)
        if (!fit_picture(arena, artwork, production, slot, fitted, error))
            return false;
    return make_under(arena, artwork, production, error);
}

bool artwork_seek(struct artwork *artwork, struct production *production, int source_frame,
                  struct error *error)
{
    int slot = production->request->source.slot;
    artwork->source_frame = source_frame;
    return production_read(production, slot, source_frame, &artwork->placements[slot],
                           &artwork->pictures[slot], error);
}
