#include "encode/yuv.h"

#include "encode/cell.h"

#include <math.h>

enum { FRACTION_BITS = 16, LUMA_BLACK = 16, LUMA_RANGE = 219, CHROMA_GREY = 128, CHROMA_RANGE = 224 };

static size_t half_plane_size(int width, int height)
{
    return (size_t)((width + 1) / 2) * ((height + 1) / 2);
}

size_t yuv_size(int width, int height, bool with_alpha)
{
    return (size_t)width * height * (with_alpha ? 2 : 1) + 2 * half_plane_size(width, height);
}

struct yuv yuv_in(struct buffer *memory, int width, int height, bool with_alpha)
{
    size_t size = yuv_size(width, height, with_alpha), half = half_plane_size(width, height);
    memory->size = 0;
    uint8_t *y = buffer_reserve(memory, size), *u = y + (size_t)width * height;
    memory->size = size;
    return (struct yuv){ width, height, y, u, u + half, with_alpha ? u + 2 * half : NULL };
}

struct cell_sums {
    uint32_t red, green, blue; /* each weighted by alpha */
    uint32_t alpha;
};

VECTORISED static struct cell_sums sum_cell(const struct image *image, int x, int y)
{
    struct cell cell;
    cell_read(image, x, y, &cell);
    struct cell_sums sums = { 0 };
    for (int i = 0; i < CELL_PIXELS; i++) {
        uint32_t pixel = cell.pixels[i], alpha = pixel_alpha(pixel);
        sums.red += pixel_red(pixel) * alpha;
        sums.green += pixel_green(pixel) * alpha;
        sums.blue += pixel_blue(pixel) * alpha;
        sums.alpha += alpha;
    }
    return sums;
}

static inline uint32_t drawn_towards(uint32_t value, uint32_t target, int leeway)
{
    return (uint32_t)CLAMP((int)target, (int)value - leeway, (int)value + leeway);
}

/* Moves each pixel as near to `color` as it can go without seeming more than `tolerance` levels off. */
VECTORISED static void calm_cell(struct image *image, int x, int y, uint32_t color, float tolerance)
{
    struct cell cell;
    cell_read(image, x, y, &cell);
    for (int i = 0; i < CELL_PIXELS; i++) {
        uint32_t pixel = cell.pixels[i];
        float alpha = (float)(int)pixel_alpha(pixel);
        int leeway = (int)(tolerance * (PIXEL_OPAQUE - alpha) / GREATER(alpha, 1));
        leeway = pixel_alpha(pixel) ? leeway : UINT8_MAX;
        cell.pixels[i] = drawn_towards(pixel_red(pixel), pixel_red(color), leeway) |
                         drawn_towards(pixel_green(pixel), pixel_green(color), leeway) << 8 |
                         drawn_towards(pixel_blue(pixel), pixel_blue(color), leeway) << 16 |
                         pixel_alpha(pixel) << 24;
    }
    cell_write(image, x, y, &cell);
}

VECTORISED static void fill_cell(struct image *image, int x, int y, uint32_t color)
{
    struct cell cell;
    for (int i = 0; i < CELL_PIXELS; i++)
        cell.pixels[i] = color;
    cell_write(image, x, y, &cell);
}

/* The mean of what is visible in a cell or, failing that, in the four beside it; otherwise `fallback`. */
static uint32_t color_for(const struct cell_sums *cell, int stride, uint32_t fallback)
{
    struct cell_sums sums = *cell;
    const struct cell_sums *beside[] = { cell - 1, cell + 1, cell - stride, cell + stride };
    for (int i = 0; cell->alpha == 0 && i < COUNT_OF(beside); i++) {
        sums.red += beside[i]->red;
        sums.green += beside[i]->green;
        sums.blue += beside[i]->blue;
        sums.alpha += beside[i]->alpha;
    }
    if (sums.alpha == 0)
        return fallback;
    return sums.red / sums.alpha | sums.green / sums.alpha << 8 | sums.blue / sums.alpha << 16;
}

/* In levels, and well under the codecs' own error: 1 at the usual quality. */
static float tolerance_for(int quality)
{
    return fminf((float)(100 - quality) / 20, 2);
}

void yuv_fill_hidden(struct image *image, int quality, struct buffer *scratch)
{
    int columns = (image->width + CELL_SIDE - 1) / CELL_SIDE,
        rows = (image->height + CELL_SIDE - 1) / CELL_SIDE;
    int stride = columns + 2; /* with a border of empty cells */
    size_t size = sizeof(struct cell_sums) * stride * (rows + 2);
    struct cell_sums *cells = (struct cell_sums *)memset(buffer_reserve(scratch, size), 0, size) + stride + 1;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            cells[row * stride + column] = sum_cell(image, column * CELL_SIDE, row * CELL_SIDE);
    for (int row = 0; row < rows; row++) {
        uint32_t color = 0;
        for (int column = 0; column < columns; column++) {
            const struct cell_sums *cell = &cells[row * stride + column];
            color = color_for(cell, stride, color);
            if (cell->alpha == 0)
                fill_cell(image, column * CELL_SIDE, row * CELL_SIDE, color);
            else if (cell->alpha < CELL_PIXELS * PIXEL_OPAQUE)
                calm_cell(image, column * CELL_SIDE, row * CELL_SIDE, color, tolerance_for(quality));
        }
    }
}

/* Of red, green and blue, in fixed point. */
struct weights {
    int32_t red, green, blue;
};

struct matrix {
    struct weights y, u, v;
};

static struct weights weights_of(double red, double green, double blue, double range)
{
    double scale = range / 255 * (1 << FRACTION_BITS);
    return (struct weights){ lround(red * scale), lround(green * scale), lround(blue * scale) };
}

static struct matrix matrix_of(enum yuv_matrix matrix)
{
    double red = matrix == YUV_BT709 ? 0.2126 : 0.299, blue = matrix == YUV_BT709 ? 0.0722 : 0.114;
    double green = 1 - red - blue;
    return (struct matrix){ weights_of(red, green, blue, LUMA_RANGE),
                            weights_of(-red, -green, 1 - blue, CHROMA_RANGE / (2 - 2 * blue)),
                            weights_of(1 - red, -green, -blue, CHROMA_RANGE / (2 - 2 * red)) };
}

static inline uint8_t weigh(struct weights weights, int red, int green, int blue, int offset, int bits)
{
    return (weights.red * red + weights.green * green + weights.blue * blue + (offset << bits) +
            (1 << (bits - 1))) >>
           bits;
}

VECTORISED static void convert_full_row(const uint8_t *pixels, int count, struct weights weights,
                                        uint8_t *restrict luma, uint8_t *restrict alpha)
{
    for (int x = 0; x < count; x++) {
        uint32_t pixel = pixel_load(pixels, x);
        luma[x] = weigh(weights, pixel_red(pixel), pixel_green(pixel), pixel_blue(pixel), LUMA_BLACK,
                        FRACTION_BITS);
        if (alpha)
            alpha[x] = pixel_alpha(pixel);
    }
}

/* One U and V from four pixels. Red and blue are summed together, in the two halves of one number. */
static inline void convert_quad(uint32_t a, uint32_t b, uint32_t c, uint32_t d, struct matrix matrix,
                                uint8_t *u, uint8_t *v)
{
    const uint32_t outer = 0x00ff00ff;
    uint32_t red_blue = (a & outer) + (b & outer) + (c & outer) + (d & outer);
    int red = red_blue & 0xffff, blue = red_blue >> 16;
    int green = pixel_green(a) + pixel_green(b) + pixel_green(c) + pixel_green(d);
    *u = weigh(matrix.u, red, green, blue, CHROMA_GREY, FRACTION_BITS + 2);
    *v = weigh(matrix.v, red, green, blue, CHROMA_GREY, FRACTION_BITS + 2);
}

VECTORISED static void convert_half_row(const uint8_t *upper, const uint8_t *lower, int count,
                                        struct matrix matrix, uint8_t *restrict u, uint8_t *restrict v)
{
    size_t pairs = count / 2;
    for (size_t x = 0; x < pairs; x++)
        convert_quad(pixel_load(upper, 2 * x), pixel_load(upper, 2 * x + 1), pixel_load(lower, 2 * x),
                     pixel_load(lower, 2 * x + 1), matrix, u + x, v + x);
    if (count % 2) {
        uint32_t top = pixel_load(upper, count - 1), bottom = pixel_load(lower, count - 1);
        convert_quad(top, top, bottom, bottom, matrix, u + pairs, v + pairs);
    }
}

void yuv_convert(const struct image *image, enum yuv_matrix matrix, const struct yuv *out)
{
    struct matrix weights = matrix_of(matrix);
    int last = image->height - 1;
    for (int y = 0; y < out->height; y++) {
        const uint8_t *row = image_at(image, 0, LESSER(y, last));
        size_t start = (size_t)y * out->width, half_start = (size_t)(y / 2) * ((out->width + 1) / 2);
        convert_full_row(row, image->width, weights.y, out->y + start,
                         out->alpha ? out->alpha + start : NULL);
        for (size_t x = start + image->width; x < start + out->width; x++) {
            out->y[x] = out->y[x - 1];
            if (out->alpha)
                out->alpha[x] = out->alpha[x - 1];
        }
        if (y % 2 == 0)
            convert_half_row(row, image_at(image, 0, LESSER(y + 1, last)), image->width, weights,
                             out->u + half_start, out->v + half_start);
    }
}
