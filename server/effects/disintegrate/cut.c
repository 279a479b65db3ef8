#include "effects/disintegrate/cut.h"

#include "effects/blend.h"
#include "effects/disintegrate/chance.h"

enum { MOST_CELLS = 300000, MOST_FLAKES = 60000 };

static float cell_count(const struct site *site, struct xy size)
{
    return site->visible.width / size.x * site->visible.height / size.y;
}

bool cut_is_too_fine(const struct site *site)
{
    enum { FEW_CELLS = 20000, LEAST_SIDE = 3 };
    struct xy size = site->grain_size;
    return site->params->shape == SHAPE_SQUARE && fmaxf(size.x, size.y) < LEAST_SIDE &&
           cell_count(site, size) > FEW_CELLS;
}

/* The first pixel whose centre lies at or past `position`. */
static int first_pixel(float position)
{
    return (int)ceilf(position - 0.5F);
}

/* The grain grid along one axis, cut off at the visible part. */
struct ruler {
    float origin, step;
    int from, to; /* pixels */
};

static int ruler_first_cell(struct ruler ruler)
{
    return (int)floorf((ruler.from + 0.5F - ruler.origin) / ruler.step) - 1;
}

static int ruler_mark(struct ruler ruler, int cell)
{
    int pixel = first_pixel(ruler.origin + cell * ruler.step);
    return CLAMP(pixel, ruler.from, ruler.to);
}

static bool sees_any(const struct site *site, struct rect cell)
{
    for (int y = cell.y; y < cell.y + cell.height; y++)
        if (site_sees(site, cell.x, cell.x + cell.width, y))
            return true;
    return false;
}

struct mean {
    float channels[4];
};

static struct mean mean_color(const struct site *site, struct rect cell)
{
    int64_t sums[4] = { 0 };
    for (int y = cell.y; y < cell.y + cell.height; y++) {
        const uint8_t *row = image_at(site->stage->source, cell.x, y);
        for (int x = 0; x < cell.width; x++)
            for (int c = 0; c < 4; c++)
                sums[c] += row[4 * x + c];
    }
    struct mean mean;
    for (int c = 0; c < 4; c++)
        mean.channels[c] = (float)sums[c] / cell.width / cell.height;
    return mean;
}

/* The bar that is being gathered in a row. */
struct bar {
    int cells; /* 0 when there is none */
    struct mean color;
};

/*
 * A photograph has no two pixels alike, so a run takes in similar colours, the more readily while it is
 * short. An animated source goes by its first frame; where that is empty, bars end by chance.
 */
static bool bar_takes(const struct site *site, const struct bar *bar, struct mean color, uint32_t lot)
{
    const float TOLERANCE = 20, SHORT_RUN_TOLERANCE = 90, END_CHANCE = 0.08F;
    if (bar->cells == 0)
        return false;
    if (color.channels[3] == 0 && bar->color.channels[3] == 0)
        return chance_unit(lot) > END_CHANCE;
    float tolerance = site->pixel_art ? 1 : TOLERANCE + SHORT_RUN_TOLERANCE / bar->cells;
    for (int c = 0; c < 4; c++)
        if (fabsf(color.channels[c] - bar->color.channels[c]) > tolerance)
            return false;
    return true;
}

static void cut_grid_row(const struct site *site, struct ruler across, int row, struct rect cell,
                         struct buffer *pieces)
{
    uint32_t salt = chance_salt(site->stage->seed, SALT_GRAIN);
    struct bar bar = { 0 };
    for (int column = ruler_first_cell(across); (cell.x = ruler_mark(across, column)) < across.to; column++) {
        cell.width = ruler_mark(across, column + 1) - cell.x;
        if (!sees_any(site, cell)) {
            bar.cells = 0;
            continue;
        }
        uint32_t lot = hash_cell(column, row, salt);
        if (site->params->shape == SHAPE_BAR) {
            struct mean color = mean_color(site, cell);
            if (bar_takes(site, &bar, color, lot)) {
                bar.cells++;
                ((struct piece *)(pieces->data + pieces->size))[-1].a.x += cell.width;
                continue;
            }
            bar = (struct bar){ 1, color };
        }
        struct piece piece = { { cell.x, cell.y }, { cell.width, 0 }, { 0, cell.height }, .lot = lot };
        buffer_append(pieces, &piece, sizeof piece);
    }
}

void cut_grid(const struct site *site, struct buffer *pieces)
{
    struct rect area = site->visible;
    float coarsening = ceilf(sqrtf(cell_count(site, site->grain_size) / MOST_CELLS));
    struct ruler across = { site->grain_origin.x, site->grain_size.x * coarsening, area.x,
                            area.x + area.width };
    struct ruler down = { site->grain_origin.y, site->grain_size.y * coarsening, area.y,
                          area.y + area.height };
    if (coarsening > 1)
        adjustments_add(site->stage->adjustments, "effect.grain=%.2g (at most %d pieces)",
                        down.step / site->unit, MOST_CELLS);
    struct rect cell = { 0 };
    for (int row = ruler_first_cell(down); (cell.y = ruler_mark(down, row)) < down.to; row++) {
        cell.height = ruler_mark(down, row + 1) - cell.y;
        if (cell.height > 0)
            cut_grid_row(site, across, row, cell, pieces);
    }
}

static int flake_count(const struct site *site)
{
    float aspect = site->stage->picture.width / site->unit;
    float wanted = site->params->flakes.count * aspect;
    if (wanted > MOST_FLAKES)
        adjustments_add(site->stage->adjustments, "effect.flakes.count=%d (at most %d flakes in all)",
                        (int)(MOST_FLAKES / aspect), MOST_FLAKES);
    return (int)fminf(wanted, MOST_FLAKES);
}

float cut_flake_size(const struct disintegrate *params)
{
    const float PER_GRAIN = 1.6F, LEAST = 0.004F, MOST = 0.1F;
    return isnan(params->flakes.size) ? CLAMP(PER_GRAIN * params->grain, LEAST, MOST) : params->flakes.size;
}

void cut_flakes(const struct site *site, struct buffer *pieces)
{
    const float SMALLEST_SHARE = 0.3F, NARROWEST_SHARE = 0.55F;
    const float LEAST_AREA = 0.6F; /* pixels; several flakes too faint to see fly as one of this size */
    struct rect picture = site->stage->picture;
    float largest = site->unit * cut_flake_size(site->params);
    uint32_t salt = chance_salt(site->stage->seed, SALT_FLAKE);
    int count = flake_count(site);
    for (int i = 0; i < count; i++) {
        uint32_t build = hash_cell(i, 2, salt);
        float rarity = chance_byte(build, 0);
        float length = largest * chance_blend(SMALLEST_SHARE, 1, rarity * rarity * rarity);
        float width = length * chance_blend(NARROWEST_SHARE, 1, chance_byte(build, 1));
        if (chance_byte(build, 2) * LEAST_AREA > length * width)
            continue;
        float growth = sqrtf(GREATER(LEAST_AREA / (length * width), 1));
        length *= growth;
        width *= growth;
        float x = picture.x + picture.width * chance_unit(hash_cell(i, 0, salt));
        float y = picture.y + picture.height * chance_unit(hash_cell(i, 1, salt));
        int column = LESSER((int)x, picture.x + picture.width - 1);
        if (!site_sees(site, column, column + 1, LESSER((int)y, picture.y + picture.height - 1)))
            continue;
        struct piece piece = {
            { x - length / 2, y - width / 2 }, { length, 0 }, { 0, width }, .lot = hash_cell(i, 3, salt)
        };
        buffer_append(pieces, &piece, sizeof piece);
    }
}

uint32_t cut_color(const struct site *site, const struct piece *piece)
{
    struct rect area = site->visible;
    float x = piece->corner.x + piece->a.x / 2, y = piece->corner.y + piece->b.y / 2;
    x = CLAMP(x - 0.5F, area.x, area.x + area.width - 1);
    y = CLAMP(y - 0.5F, area.y, area.y + area.height - 1);
    const uint8_t *above = image_at(site->stage->source, (int)x, (int)y);
    const uint8_t *below = image_at(site->stage->source, (int)x, (int)y + (y > (int)y));
    size_t next = x > (int)x;
    uint32_t across = (uint32_t)((x - (int)x) * WHOLE_WEIGHT), down = (uint32_t)((y - (int)y) * WHOLE_WEIGHT);
    return blend_mix(blend_mix(pixel_load(above, 0), pixel_load(above, next), across),
                     blend_mix(pixel_load(below, 0), pixel_load(below, next), across), down);
}

void cut_rows(const struct site *site, const struct piece *piece, int *top, int *bottom)
{
    float least = piece->corner.y + LESSER(LESSER(piece->a.y, piece->b.y), 0);
    float most = piece->corner.y + GREATER(GREATER(piece->a.y, piece->b.y), 0);
    *top = GREATER(first_pixel(least), site->visible.y);
    *bottom = LESSER(first_pixel(most), site->visible.y + site->visible.height);
}

/* Where the row through `y` enters and leaves a triangle, widened so that rounding opens no gap between two.
 */
static struct span triangle_crossing(const struct piece *piece, float y)
{
    const float OVERLAP = 0.01F;
    const struct xy corners[] = { { 0, 0 }, piece->a, piece->b, { 0, 0 } };
    struct span crossing = { piece->corner.x, piece->corner.x };
    int found = 0;
    y -= piece->corner.y;
    for (int i = 0; i < 3; i++) {
        struct xy from = corners[i], to = corners[i + 1];
        if ((from.y <= y) == (to.y <= y))
            continue;
        float x = piece->corner.x + chance_blend(from.x, to.x, (y - from.y) / (to.y - from.y));
        crossing.least = found ? fminf(crossing.least, x - OVERLAP) : x - OVERLAP;
        crossing.most = found++ ? fmaxf(crossing.most, x + OVERLAP) : x + OVERLAP;
    }
    return crossing;
}

struct pixel_run cut_run(const struct site *site, const struct piece *piece, int y)
{
    struct span crossing = { piece->corner.x, piece->corner.x + piece->a.x };
    if (site->params->shape == SHAPE_SHARD)
        crossing = triangle_crossing(piece, y + 0.5F);
    return (struct pixel_run){ GREATER(first_pixel(crossing.least), site->visible.x),
                               LESSER(first_pixel(crossing.most), site->visible.x + site->visible.width) };
}
