#include "effects/tear/grid.h"

#include <string.h>

enum { WHOLE_WEIGHT = 256, CHUNK_PIXELS = 1024 };

/* Of red, green, blue and alpha; they add up to WHOLE_WEIGHT. */
struct weights {
    uint16_t r, g, b, a;
};

static int cells_for(int pixels, int cell)
{
    return (pixels + cell - 1) / cell;
}

struct tear_grid tear_grid_of(const struct tear_layout *layout, int most_cells)
{
    struct rect picture = layout->picture;
    int cell = cells_for(LESSER(picture.width, picture.height), most_cells);
    return (struct tear_grid){ cell, cells_for(picture.width, cell), cells_for(picture.height, cell),
                               cell * layout->pixel };
}

VECTORISED static void add_row(const uint8_t *restrict pixels, int count, struct weights weights,
                               int *restrict sums)
{
    for (int x = 0; x < count; x++, pixels += 4)
        sums[x] += (uint16_t)(pixels[0] * weights.r + pixels[1] * weights.g + pixels[2] * weights.b +
                              pixels[3] * weights.a);
}

/* The means of a row of cells that covers `part`, which is at most CHUNK_PIXELS wide. */
static void average_cells(const struct image *image, struct rect part, int cell, struct weights weights,
                          float *means)
{
    int sums[CHUNK_PIXELS];
    memset(sums, 0, sizeof(int) * (size_t)part.width);
    for (int y = 0; y < part.height; y++)
        add_row(image_at(image, part.x, part.y + y), part.width, weights, sums);
    for (int left = 0; left < part.width; left += cell) {
        int width = LESSER(cell, part.width - left);
        float sum = 0;
        for (int x = left; x < left + width; x++)
            sum += sums[x];
        *means++ = sum / (255.0F * WHOLE_WEIGHT * width * part.height);
    }
}

static void average(const struct tear_grid *grid, const struct image *image, struct rect area,
                    struct weights weights, float *means)
{
    int cell = grid->cell, chunk = CHUNK_PIXELS / cell * cell;
    for (int y = 0; y < area.height; y += cell, means += grid->columns) {
        for (int x = 0; x < area.width; x += chunk) {
            struct rect part = { area.x + x, area.y + y, LESSER(chunk, area.width - x),
                                 LESSER(cell, area.height - y) };
            average_cells(image, part, cell, weights, means + x / cell);
        }
    }
}

void tear_grid_alpha(const struct tear_grid *grid, const struct image *image, struct rect area, float *means)
{
    average(grid, image, area, (struct weights){ .a = WHOLE_WEIGHT }, means);
}

void tear_grid_brightness(const struct tear_grid *grid, const struct image *image, struct rect area,
                          float *means)
{
    static const struct weights rec_709 = { 54, 183, 19, 0 };
    average(grid, image, area, rec_709, means);
}
