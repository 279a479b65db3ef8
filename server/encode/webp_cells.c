#include "encode/webp_cells.h"

#include <stdlib.h>

/*
 * The codec smears what it draws across a cell and REACH pixels beyond, and more faintly across a macroblock.
 * A frame repaints that much around each change, or the smear would stay behind as a ghost.
 */
enum { REACH = 2 };

enum { ALPHA = 3 };
enum { COARSEST_STEP = 16, FLAT_STEP = 2, FAINT_PIXEL_STEPS = 8 };

/*
 * A patch that changes alpha repaints its whole rectangle, so the faint rim of a shadow over detail would
 * cost rows of cells in every frame. There, the slightest changes wait this many times as long.
 */
enum { SLIGHT_PARTS_OF_STEP = 4, PATIENCE_WITH_ALPHA = 3 };

/* Changes of fewer levels than this are about as large as the codec's own error. */
static int step_for(int quality)
{
    return LESSER(1 + (100 - quality) / 2, COARSEST_STEP);
}

/* Judged by green alone, which is most of brightness. */
VECTORISED static bool is_flat(const struct image *image, int x, int y)
{
    struct cell cell;
    cell_read(image, x, y, &cell);
    int first = (int)pixel_green(cell.pixels[0]), farthest = 0;
    for (int i = 0; i < CELL_PIXELS; i++)
        farthest = GREATER(farthest, abs((int)pixel_green(cell.pixels[i]) - first));
    return farthest <= 1;
}

/* A cell's mean colour. Red and blue are relative to green, so that a shadow moves mainly the brightness. */
struct tone {
    int brightness, redness, blueness;
};

VECTORISED static struct tone tone_of(const struct image *image, int x, int y)
{
    struct cell cell;
    cell_read(image, x, y, &cell);
    int red = 0, green = 0, blue = 0;
    for (int i = 0; i < CELL_PIXELS; i++) {
        uint32_t pixel = cell.pixels[i];
        red += (int)pixel_red(pixel), green += (int)pixel_green(pixel), blue += (int)pixel_blue(pixel);
    }
    return (struct tone){ green / CELL_PIXELS, UINT8_MAX + (red - green) / CELL_PIXELS,
                          UINT8_MAX + (blue - green) / CELL_PIXELS };
}

/* How one value changed: the size of the change in the upper byte, and its lower end in the other. */
typedef uint16_t change;

/* For each value across the patch, its largest change in the rows that bear on the cells at `y`. */
VECTORISED static void find_changes(const struct patch *patch, int y, change *restrict columns)
{
    size_t count = (size_t)patch->rect.width * 4;
    memset(columns, 0, count * sizeof *columns);
    for (int row = GREATER(y - REACH, 0); row < LESSER(y + CELL_SIDE + REACH, patch->frame->height); row++) {
        const uint8_t *before = image_at(patch->before, patch->rect.x, row),
                      *after = image_at(patch->frame, patch->rect.x, row);
        for (size_t i = 0; i < count; i++) {
            uint8_t low = LESSER(before[i], after[i]), size = GREATER(before[i], after[i]) - low;
            change here = (change)(size << 8 | low);
            columns[i] = GREATER(columns[i], here);
        }
    }
}

/* Among the values of a cell and those within reach of it. Any change of alpha counts as the most. */
VECTORISED static change largest_change(const change *columns)
{
    change largest = 0;
    for (int i = 0; i < (CELL_SIDE + 2 * REACH) * 4; i++) {
        change if_changed = i % 4 == ALPHA ? UINT8_MAX << 8 : 0;
        change here = columns[i] | (columns[i] > UINT8_MAX ? if_changed : 0);
        largest = GREATER(largest, here);
    }
    return largest;
}

static bool crosses(int before, int after, int step)
{
    return before / step != after / step;
}

static bool tone_crosses(const struct patch *patch, int x, int y, int brightness_step, int hue_step)
{
    struct tone before = tone_of(patch->before, x, y), after = tone_of(patch->frame, x, y);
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
static bool needs_repainting(const struct patch *patch, int x, int y, change largest, int step, int patience)
{
    int size = largest >> 8, low = largest & UINT8_MAX;
    if (size == 0)
        return false;
    if (size > step / 2 && crosses(low, low + size, step))
        return true;
    bool flat = is_flat(patch->frame, x, y);
    step *= !flat && size <= step / SLIGHT_PARTS_OF_STEP ? patience : 1;
    if (crosses(low, low + size, FAINT_PIXEL_STEPS * step))
        return true;
    if (flat)
        return size >= FLAT_STEP || tone_crosses(patch, x, y, FLAT_STEP, 2 * FLAT_STEP);
    return tone_crosses(patch, x, y, GREATER(step / 2, 1), step * 3 / 2);
}

VECTORISED static bool alpha_changes(const struct patch *patch)
{
    struct rect rect = patch->rect;
    uint32_t differences = 0;
    for (int y = rect.y; y < rect.y + rect.height && !pixel_alpha(differences); y++) {
        const uint8_t *before = image_at(patch->before, rect.x, y),
                      *after = image_at(patch->frame, rect.x, y);
        for (int x = 0; x < rect.width; x++)
            differences |= pixel_load(before, x) ^ pixel_load(after, x);
    }
    return pixel_alpha(differences);
}

static size_t mark_index(const struct image *frame, int x, int y)
{
    return (size_t)(y / CELL_SIDE) * (frame->width / CELL_SIDE + 1) + x / CELL_SIDE;
}

/* Returns the bounds of the marked cells. `columns` is zero, and reaches a cell beyond the patch each way. */
static struct rect mark_cells(const struct patch *patch, int step, int patience, change *columns,
                              uint8_t *marks)
{
    struct rect rect = patch->rect;
    int left = rect.x + rect.width, top = rect.y + rect.height, right = 0, bottom = 0;
    for (int y = rect.y; y < rect.y + rect.height; y += CELL_SIDE) {
        find_changes(patch, y, columns);
        for (int x = rect.x; x < rect.x + rect.width; x += CELL_SIDE)
            if (needs_repainting(patch, x, y, largest_change(columns + (ptrdiff_t)(x - rect.x - REACH) * 4),
                                 step, patience)) {
                marks[mark_index(patch->frame, x, y)] = true;
                left = LESSER(left, x), top = LESSER(top, y);
                right = GREATER(right, x + CELL_SIDE), bottom = y + CELL_SIDE;
            }
    }
    return right > 0 ? (struct rect){ left, top, right - left, bottom - top } : (struct rect){ 0 };
}

/* Flat cells are repainted anyway, since that is as cheap and the faintest ghost would show on them. */
VECTORISED static void drop_unmarked_cells(struct patch *patch, const uint8_t *marks)
{
    struct image *image = &patch->image;
    for (int y = 0; y < image->height; y += CELL_SIDE)
        for (int x = 0; x < image->width; x += CELL_SIDE) {
            if (marks[mark_index(patch->frame, patch->rect.x + x, patch->rect.y + y)] || is_flat(image, x, y))
                continue;
            cell_write(image, x, y, &(struct cell){ 0 });
            patch->blends = true;
        }
}

void webp_cells_cut(struct patch *patch, const struct clip *clip, struct buffer *scratch)
{
    size_t margin = CELL_SIDE * 4, column_count = (size_t)clip->width * 4 + 3 * margin;
    size_t size = column_count * sizeof(change) + mark_index(patch->frame, clip->width, clip->height) + 1;
    change *columns = memset(buffer_reserve(scratch, size), 0, size);
    uint8_t *marks = (uint8_t *)(columns + column_count);
    patch_widen(patch, REACH, CELL_SIDE);
    int patience = !clip->opaque && alpha_changes(patch) ? PATIENCE_WITH_ALPHA : 1;
    patch->rect = mark_cells(patch, step_for(clip->fidelity.quality), patience, columns + margin, marks);
    if (patch->rect.width == 0)
        return;
    /* The fainter smear shows only on flat ground, which only an opaque patch can repaint by itself. */
    patch_widen(patch, 0, clip->opaque ? WEBP_MACROBLOCK : CELL_SIDE);
    patch_cut(patch);
    if (clip->opaque || image_is_opaque(&patch->image))
        drop_unmarked_cells(patch, marks);
}
