#include "encode/webp_hidden.h"

#include "encode/webp_cells.h"

#include <string.h>

static struct rect square_at(const struct yuv *planes, int x, int y, int side)
{
    return (struct rect){ x, y, LESSER(side, planes->width - x), LESSER(side, planes->height - y) };
}

static inline bool is_hidden(const struct yuv *planes, struct rect area, int margin)
{
    int left = GREATER(area.x - margin, 0), right = LESSER(area.x + area.width + margin, planes->width);
    int bottom = LESSER(area.y + area.height + margin, planes->height);
    uint8_t any = 0;
    for (int y = GREATER(area.y - margin, 0); y < bottom && !any; y++)
        for (int x = left; x < right; x++)
            any |= planes->alpha[(size_t)y * planes->width + x];
    return !any;
}

static void fill(uint8_t *plane, size_t stride, struct rect area, int value)
{
    for (int y = area.y; y < area.y + area.height; y++)
        memset(plane + y * stride + area.x, value, area.width);
}

/* The codec predicts the mean of the values just above and just to the left, so that costs nothing. */
static void fill_as_predicted(uint8_t *plane, size_t stride, struct rect area)
{
    const uint8_t *corner = plane + area.y * stride + area.x;
    int sum = 0, count = 0;
    for (int x = 0; area.y > 0 && x < area.width; x++, count++)
        sum += (corner - stride)[x];
    for (int y = 0; area.x > 0 && y < area.height; y++, count++)
        sum += (corner - 1)[y * stride];
    if (count > 0)
        fill(plane, stride, area, (sum + count / 2) / count);
}

/* Decoders interpolate colour, so a macroblock's shows in the pixels beside it. Its brightness does not. */
static void flatten_hidden_macroblock(const struct yuv *planes, struct rect area)
{
    fill_as_predicted(planes->y, planes->width, area);
    if (!is_hidden(planes, area, 1))
        return;
    struct rect half = { area.x / 2, area.y / 2, (area.width + 1) / 2, (area.height + 1) / 2 };
    fill_as_predicted(planes->u, (planes->width + 1) / 2, half);
    fill_as_predicted(planes->v, (planes->width + 1) / 2, half);
}

static int visible_brightness(const struct yuv *planes, struct rect area)
{
    int sum = 0, count = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            size_t at = (size_t)y * planes->width + x;
            int visible = planes->alpha[at] > 0;
            sum += visible * planes->y[at], count += visible;
        }
    return sum / GREATER(count, 1);
}

static void flatten_hidden_cells(const struct yuv *planes, struct rect macroblock)
{
    int brightness = -1;
    for (int y = macroblock.y; y < macroblock.y + macroblock.height; y += CELL_SIDE)
        for (int x = macroblock.x; x < macroblock.x + macroblock.width; x += CELL_SIDE) {
            struct rect cell = square_at(planes, x, y, CELL_SIDE);
            if (!is_hidden(planes, cell, 0))
                continue;
            brightness = brightness < 0 ? visible_brightness(planes, macroblock) : brightness;
            fill(planes->y, planes->width, cell, brightness);
        }
}

void webp_hidden_flatten(const struct yuv *planes)
{
    for (int y = 0; y < planes->height; y += WEBP_MACROBLOCK)
        for (int x = 0; x < planes->width; x += WEBP_MACROBLOCK) {
            struct rect macroblock = square_at(planes, x, y, WEBP_MACROBLOCK);
            if (is_hidden(planes, macroblock, 0))
                flatten_hidden_macroblock(planes, macroblock);
            else
                flatten_hidden_cells(planes, macroblock);
        }
}
