#include "encode/webp_cells.h"

#include <stdlib.h>
#include <string.h>

/*
 * The codec smears what it draws across a cell and REACH pixels beyond, and more faintly across a macroblock.
 * A frame repaints that much around each change, or the smear would stay behind as a ghost.
 */
enum { REACH = 2 };

enum { RED, GREEN, BLUE, ALPHA };
enum { COARSEST_STEP = 16, FLAT_STEP = 2, FAINT_PIXEL_STEPS = 8 };

/* Changes of fewer levels than this are about as large as the codec's own error. */
static int step_for(int quality)
{
    return LESSER(1 + (100 - quality) / 2, COARSEST_STEP);
}

/* The cell whose corner is at (x, y), with a margin, within the image. */
static struct rect cell_at(const struct image *image, int x, int y, int margin)
{
    int left = GREATER(x - margin, 0), top = GREATER(y - margin, 0);
    return (struct rect){ left, top, LESSER(x + WEBP_CELL + margin, image->width) - left,
                          LESSER(y + WEBP_CELL + margin, image->height) - top };
}

/* Judged by green alone, which is most of brightness. */
static bool is_flat(const struct image *image, struct rect area)
{
    int first = image_at(image, area.x, area.y)[GREEN];
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (abs(image_at(image, x, y)[GREEN] - first) > 1)
                return false;
    return true;
}

/* An area's mean colour. Red and blue are relative to green, so that a shadow moves mainly the brightness. */
struct tone {
    int brightness, redness, blueness;
};

static struct tone tone_of(const struct image *image, struct rect area)
{
    int red = 0, green = 0, blue = 0, count = area.width * area.height;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const uint8_t *pixel = image_at(image, x, y);
            red += pixel[RED], green += pixel[GREEN], blue += pixel[BLUE];
        }
    return (struct tone){ green / count, UINT8_MAX + (red - green) / count,
                          UINT8_MAX + (blue - green) / count };
}

struct change {
    int before, after;
};

/* The largest change of a colour value, or the first of `enough` levels. Alpha counts as the most. */
static struct change largest_change(const struct patch *patch, struct rect area, int enough)
{
    struct change largest = { 0 };
    int most = 0, size = area.width * 4;
    for (int y = area.y; y < area.y + area.height && most < enough; y++) {
        const uint8_t *before = image_at(patch->before, area.x, y),
                      *after = image_at(patch->frame, area.x, y);
        if (memcmp(before, after, size) == 0)
            continue;
        for (int i = 0; i < size && most < enough; i++) {
            int distance = abs(before[i] - after[i]);
            if (i % 4 == ALPHA && distance > 0)
                return (struct change){ 0, UINT8_MAX };
            if (distance > most)
                most = distance, largest = (struct change){ before[i], after[i] };
        }
    }
    return largest;
}

static bool crosses(int before, int after, int step)
{
    return before / step != after / step;
}

static bool tone_crosses(const struct patch *patch, struct rect cell, int brightness_step, int hue_step)
{
    struct tone before = tone_of(patch->before, cell), after = tone_of(patch->frame, cell);
    return crosses(before.brightness, after.brightness, brightness_step) ||
           crosses(before.redness, after.redness, hue_step) ||
           crosses(before.blueness, after.blueness, hue_step);
}

/*
 * A faint change counts when it carries a value across a multiple of some step. A plain threshold would miss
 * slow changes for ever, since a frame knows only the one before it and not when the cell was last painted.
 * The eye finds a whole cell that is off sooner than one pixel, brightness sooner than hue, and anything at
 * all on flat ground.
 */
static bool needs_repainting(const struct patch *patch, int x, int y, int step)
{
    struct change change = largest_change(patch, cell_at(patch->frame, x, y, REACH), step);
    int size = abs(change.before - change.after);
    if (size == 0)
        return false;
    if (crosses(change.before, change.after, size > step / 2 ? step : FAINT_PIXEL_STEPS * step))
        return true;
    struct rect cell = cell_at(patch->frame, x, y, 0);
    if (is_flat(patch->frame, cell))
        return size >= FLAT_STEP || tone_crosses(patch, cell, FLAT_STEP, 2 * FLAT_STEP);
    return tone_crosses(patch, cell, GREATER(step / 2, 1), step * 3 / 2);
}

static size_t mark_index(const struct image *frame, int x, int y)
{
    return (size_t)(y / WEBP_CELL) * (frame->width / WEBP_CELL + 1) + x / WEBP_CELL;
}

/* Returns the bounds of the marked cells. */
static struct rect mark_cells(const struct patch *patch, int step, uint8_t *marks)
{
    struct rect rect = patch->rect;
    int left = rect.x + rect.width, top = rect.y + rect.height, right = 0, bottom = 0;
    for (int y = rect.y; y < rect.y + rect.height; y += WEBP_CELL)
        for (int x = rect.x; x < rect.x + rect.width; x += WEBP_CELL)
            if (needs_repainting(patch, x, y, step)) {
                marks[mark_index(patch->frame, x, y)] = true;
                left = LESSER(left, x), top = LESSER(top, y);
                right = GREATER(right, x + WEBP_CELL), bottom = y + WEBP_CELL;
            }
    return right > 0 ? (struct rect){ left, top, right - left, bottom - top } : (struct rect){ 0 };
}

/* Flat cells are repainted anyway, since that is as cheap and the faintest ghost would show on them. */
static void drop_unmarked_cells(struct patch *patch, const uint8_t *marks)
{
    struct image *image = &patch->image;
    for (int y = 0; y < image->height; y += WEBP_CELL)
        for (int x = 0; x < image->width; x += WEBP_CELL) {
            struct rect cell = cell_at(image, x, y, 0);
            if (marks[mark_index(patch->frame, patch->rect.x + x, patch->rect.y + y)] || is_flat(image, cell))
                continue;
            for (int row = y; row < y + cell.height; row++)
                memset(image_at(image, x, row), 0, (size_t)cell.width * 4);
            patch->blends = true;
        }
}

void webp_cells_cut(struct patch *patch, const struct clip *clip, struct buffer *marks)
{
    size_t count = mark_index(patch->frame, clip->width, clip->height) + 1;
    memset(buffer_reserve(marks, count), 0, count);
    patch_widen(patch, REACH, WEBP_CELL);
    patch->rect = mark_cells(patch, step_for(clip->fidelity.quality), marks->data);
    if (patch->rect.width == 0)
        return;
    /* The fainter smear shows only on flat ground, which only an opaque patch can repaint by itself. */
    patch_widen(patch, clip->opaque ? WEBP_MACROBLOCK : 0, WEBP_CELL);
    patch_cut(patch);
    if (clip->opaque || image_is_opaque(&patch->image))
        drop_unmarked_cells(patch, marks->data);
}
