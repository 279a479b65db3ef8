#include "encode/webp_cells.h"

#include <stdlib.h>
#include <string.h>

/*
 * The codec smears what it draws across a cell and REACH pixels beyond, and more faintly across a macroblock.
 * A frame repaints that much around each change, or the smear would stay behind as a ghost.
 */
enum { CELL = 8, REACH = 2, MACROBLOCK = 16 };

enum { GREEN = 1, ALPHA = 3, COARSEST_STEP = 16 };

/* Changes of fewer levels than this are about as large as the codec's own error. */
static int step_for(int quality)
{
    return LESSER(1 + (100 - quality) / 2, COARSEST_STEP);
}

/* The cell whose corner is at (x, y), with a margin, within the image. */
static struct rect cell_at(const struct image *image, int x, int y, int margin)
{
    int left = GREATER(x - margin, 0), top = GREATER(y - margin, 0);
    return (struct rect){ left, top, LESSER(x + CELL + margin, image->width) - left,
                          LESSER(y + CELL + margin, image->height) - top };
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

static int mean_green(const struct image *image, struct rect area)
{
    int sum = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            sum += image_at(image, x, y)[GREEN];
    return sum / (area.width * area.height);
}

struct change {
    int before, after;
};

/* The largest change of any colour value, or the first of `enough` levels. Alpha counts as the largest
 * possible. */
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

/*
 * A faint change counts when it carries a value across a multiple of `step`. A plain threshold would miss
 * slow changes for ever, since a frame knows only the one before it and not when the cell was last painted.
 */
static bool needs_repainting(const struct patch *patch, int x, int y, int step)
{
    struct change change = largest_change(patch, cell_at(patch->frame, x, y, REACH), step);
    if (change.before == change.after)
        return false;
    struct rect cell = cell_at(patch->frame, x, y, 0);
    int mean_step = (step + 2) / 3; /* the eye finds a whole cell that is off sooner than one pixel */
    return change.before / step != change.after / step || is_flat(patch->frame, cell) ||
           mean_green(patch->before, cell) / mean_step != mean_green(patch->frame, cell) / mean_step;
}

static size_t mark_index(const struct image *frame, int x, int y)
{
    return (size_t)(y / CELL) * (frame->width / CELL + 1) + x / CELL;
}

/* Returns the bounds of the marked cells. */
static struct rect mark_cells(const struct patch *patch, int step, uint8_t *marks)
{
    struct rect rect = patch->rect;
    int left = rect.x + rect.width, top = rect.y + rect.height, right = 0, bottom = 0;
    for (int y = rect.y; y < rect.y + rect.height; y += CELL)
        for (int x = rect.x; x < rect.x + rect.width; x += CELL)
            if (needs_repainting(patch, x, y, step)) {
                marks[mark_index(patch->frame, x, y)] = true;
                left = LESSER(left, x), top = LESSER(top, y);
                right = GREATER(right, x + CELL), bottom = y + CELL;
            }
    return right > 0 ? (struct rect){ left, top, right - left, bottom - top } : (struct rect){ 0 };
}

/* Flat cells are repainted anyway, since that is as cheap and the faintest ghost would show on them. */
static void drop_unmarked_cells(struct patch *patch, const uint8_t *marks)
{
    struct image *image = &patch->image;
    for (int y = 0; y < image->height; y += CELL)
        for (int x = 0; x < image->width; x += CELL) {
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
    patch_widen(patch, REACH, CELL);
    patch->rect = mark_cells(patch, step_for(clip->fidelity.quality), marks->data);
    if (patch->rect.width == 0)
        return;
    /* The fainter smear shows only on flat ground, which only an opaque patch can repaint by itself. */
    patch_widen(patch, clip->opaque ? MACROBLOCK : 0, CELL);
    patch_cut(patch);
    if (clip->opaque || image_is_opaque(&patch->image))
        drop_unmarked_cells(patch, marks->data);
}
