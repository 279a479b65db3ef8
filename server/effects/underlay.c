#include "effects/underlay.h"

#include "effects/blend.h"

#include <math.h>

/* A row of the haze at the canvas's width. */
struct line {
    int index;    /* -1 for none */
    int from, to; /* the pixels outside this range are transparent */
    uint8_t *pixels;
};

struct enlarger {
    const struct haze *haze;
    int width;
    int *places;          /* of each column in the haze, in 1 / WHOLE_WEIGHT of a texel */
    struct line lines[2]; /* by the parity of the index */
};

static int place_of(const struct haze *haze, int pixel)
{
    return (int)rintf(((pixel + 0.5F) / haze->cell + haze->margin - 0.5F) * WHOLE_WEIGHT);
}

static struct enlarger enlarger_new(struct arena *arena, const struct haze *haze, int width)
{
    struct enlarger enlarger = { haze, width, .places = ARENA_ARRAY(arena, int, width) };
    for (int x = 0; x < width; x++)
        enlarger.places[x] = place_of(haze, x);
    for (int i = 0; i < COUNT_OF(enlarger.lines); i++)
        enlarger.lines[i] = (struct line){ .index = -1, .pixels = arena_alloc(arena, (size_t)width * 4) };
    return enlarger;
}

/* The first column that lies at or beyond the centre of a texel. */
static int column_from(const struct enlarger *enlarger, int texel)
{
    const struct haze *haze = enlarger->haze;
    int column = (int)CLAMP((texel - haze->margin) * haze->cell - 1, 0, enlarger->width);
    while (column < enlarger->width && enlarger->places[column] < texel * WHOLE_WEIGHT)
        column++;
    return column;
}

VECTORISED static void widen(const uint8_t *restrict texels, const int *restrict places, int from, int to,
                             uint8_t *restrict pixels)
{
    for (int x = from; x < to; x++) {
        int left = places[x] >> WEIGHT_BITS;
        pixel_store(pixels, x,
                    blend_mix(pixel_load(texels, left), pixel_load(texels, left + 1),
                              places[x] & (WHOLE_WEIGHT - 1)));
    }
}

/* The same without gathers, for the usual cell of two pixels. Pixels 2i + 1 and 2i + 2 follow texel i. */
VECTORISED static void widen_twice(const uint8_t *restrict texels, size_t pairs, uint8_t *restrict pixels)
{
    for (size_t i = 0; i < pairs; i++) {
        uint32_t left = pixel_load(texels, i), right = pixel_load(texels, i + 1);
        pixel_store(pixels, 2 * i, blend_mix(left, right, WHOLE_WEIGHT / 4));
        pixel_store(pixels, 2 * i + 1, blend_mix(left, right, WHOLE_WEIGHT * 3 / 4));
    }
}

static void widen_line(const struct enlarger *enlarger, const uint8_t *texels, const struct line *line)
{
    int odd = line->from | 1, pairs = enlarger->haze->cell == 2 ? (line->to - odd) / 2 : 0;
    if (pairs > 0) {
        widen(texels, enlarger->places, line->from, odd, line->pixels);
        widen_twice(texels + (size_t)(enlarger->places[odd] >> WEIGHT_BITS) * 4, (size_t)pairs,
                    line->pixels + (size_t)odd * 4);
    }
    widen(texels, enlarger->places, pairs > 0 ? odd + 2 * pairs : line->from, line->to, line->pixels);
}

static const struct line *line_at(struct enlarger *enlarger, int index)
{
    struct line *line = &enlarger->lines[index % 2];
    if (line->index == index)
        return line;
    const struct image *image = &enlarger->haze->image;
    const uint8_t *texels = image_at(image, 0, index);
    int first = 0, end = image->width;
    while (first < end && !pixel_load(texels, first))
        first++;
    while (first < end && !pixel_load(texels, end - 1))
        end--;
    if (line->from < line->to)
        memset(line->pixels + (size_t)line->from * 4, 0, (size_t)(line->to - line->from) * 4);
    line->index = index;
    line->from = first < end ? column_from(enlarger, GREATER(first - 1, 0)) : enlarger->width;
    line->to = first < end ? column_from(enlarger, LESSER(end, image->width - 1)) : 0;
    widen_line(enlarger, texels, line);
    return line;
}

VECTORISED static void lay_between(const struct line *above, const struct line *below, uint32_t weight,
                                   uint8_t *restrict row)
{
    const uint8_t *upper = above->pixels, *lower = below->pixels;
    for (int x = LESSER(above->from, below->from), to = GREATER(above->to, below->to); x < to; x++)
        pixel_store(
            row, x,
            blend_over(blend_mix(pixel_load(upper, x), pixel_load(lower, x), weight), pixel_load(row, x)));
}

static void lay_haze(struct enlarger *enlarger, int y, uint8_t *row)
{
    int place = place_of(enlarger->haze, y), index = place / WHOLE_WEIGHT;
    if (place >= 0 && index + 1 < enlarger->haze->image.height)
        lay_between(line_at(enlarger, index), line_at(enlarger, index + 1), place % WHOLE_WEIGHT, row);
}

void underlay_paint(struct underlay underlay, const struct gl_texture *texture)
{
    struct arena *arena = arena_new();
    struct image strip = { texture->width, gl_texture_rows_at_once(texture), NULL };
    strip.pixels = arena_alloc(arena, image_size(&strip));
    struct enlarger enlarger =
        underlay.haze ? enlarger_new(arena, underlay.haze, strip.width) : (struct enlarger){ 0 };
    glBindTexture(GL_TEXTURE_2D, texture->id);
    for (int top = 0; top < texture->height; top += strip.height) {
        strip.height = LESSER(strip.height, texture->height - top);
        if (!underlay.paint_row)
            memset(strip.pixels, 0, image_size(&strip));
        for (int y = 0; y < strip.height; y++) {
            if (underlay.paint_row)
                underlay.paint_row(underlay.subject, top + y, image_at(&strip, 0, y));
            if (underlay.haze)
                lay_haze(&enlarger, top + y, image_at(&strip, 0, y));
            if (underlay.finish_row)
                underlay.finish_row(underlay.subject, top + y, image_at(&strip, 0, y));
        }
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, top, strip.width, strip.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        strip.pixels);
    }
    arena_free(arena);
}
