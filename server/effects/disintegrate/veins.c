/* The cracks are the walls of two Voronoi diagrams, both pulled out from the center so that they run
 * radially. */
#include "effects/disintegrate/veins.h"

#include "effects/disintegrate/chance.h"

struct wall {
    float distance; /* to the nearest one, in cells */
    float lot;      /* a random number for the cell */
};

ALWAYS_INLINE struct wall nearest_wall(float x, float y, uint32_t salt)
{
    enum { NEIGHBOURS = 9 };
    const float FAR = 9, SAME_SEED = 1e-6F;
    int column = (int)floorf(x), row = (int)floorf(y);
    float dx[NEIGHBOURS], dy[NEIGHBOURS], squared[NEIGHBOURS];
    float nearest = FAR, nearest_x = 0, nearest_y = 0, lot = 0;
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURS; i++) {
        int other_column = column + i % 3 - 1, other_row = row + i / 3 - 1;
        uint32_t bits = hash_cell(other_column, other_row, salt);
        dx[i] = other_column + chance_byte(bits, 0) - x;
        dy[i] = other_row + chance_byte(bits, 1) - y;
        squared[i] = dx[i] * dx[i] + dy[i] * dy[i];
        nearest_x = squared[i] < nearest ? dx[i] : nearest_x;
        nearest_y = squared[i] < nearest ? dy[i] : nearest_y;
        lot = squared[i] < nearest ? chance_byte(bits, 2) : lot;
        nearest = LESSER(squared[i], nearest);
    }
    /* Squared, and doubled, distances to the lines halfway between the nearest seed and each other one. */
    float least = FAR;
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURS; i++) {
        float apart = (dx[i] - nearest_x) * (dx[i] - nearest_x) + (dy[i] - nearest_y) * (dy[i] - nearest_y);
        float to_line = apart > SAME_SEED ? (squared[i] - nearest) * (squared[i] - nearest) / apart : FAR;
        least = LESSER(to_line, least);
    }
    return (struct wall){ sqrtf(least) / 2, lot };
}

/* Lengths are in units of the visible part's longer side. */
struct pattern {
    float left, y, step; /* of a row of samples */
    uint32_t trunk_salt, twig_salt;
};

VECTORISED static void trace(struct pattern pattern, int width, float *restrict keys, float *restrict reach)
{
    const float TRUNK_CELLS = 3.4F, TWIG_CELLS = 9, BEND = 0.011F, BEND_CELLS = 9, JAG = 0.0035F,
                JAG_CELLS = 43;
    const float BANK_SLOPE = 14, TWIG_DELAY = 0.11F, ISLAND_DELAY = 0.24F, ISLAND_SLOPE = 1.6F,
                LOT_DELAY = 0.08F;
    const float CRACK_WIDTH = 0.0022F, BANK_REACH = 0.4F;
    float crack_width = GREATER(CRACK_WIDTH, 0.5F * pattern.step);
    for (int i = 0; i < width; i++) {
        float x = pattern.left + i * pattern.step, y = pattern.y;
        float bend = BEND * chance_noise(x * BEND_CELLS, y * BEND_CELLS, pattern.trunk_salt);
        float jag = JAG * chance_noise(x * JAG_CELLS, y * JAG_CELLS, pattern.twig_salt);
        x += bend + jag;
        y += bend - jag;
        float radius = sqrtf(x * x + y * y) + 0.003F, root = sqrtf(radius);
        float trunk_cell = root * sqrtf(root) / TRUNK_CELLS, twig_cell = root / TWIG_CELLS * 1.15F;
        struct wall trunk = nearest_wall(x / trunk_cell + 0.5F, y / trunk_cell + 0.5F, pattern.trunk_salt);
        struct wall twig = nearest_wall(x / twig_cell, y / twig_cell, pattern.twig_salt);
        float to_trunk = trunk.distance * trunk_cell, to_twig = twig.distance * twig_cell;
        float bank = LESSER(to_trunk * BANK_SLOPE, TWIG_DELAY + to_twig * BANK_SLOPE);
        float island =
            ISLAND_DELAY + LOT_DELAY * (trunk.lot + twig.lot) + ISLAND_SLOPE * LESSER(to_trunk, to_twig);
        keys[i] = radius + LESSER(bank, island) * LESSER(0.35F + 3 * radius, 1);
        float off_crack = LESSER(to_trunk, 1.6F * to_twig + 0.4F * crack_width) / crack_width;
        reach[i] = chance_blend(BANK_REACH, 1, 1 / (1 + off_crack * off_crack));
    }
}

struct veins veins_new(struct arena *arena, const struct site *site)
{
    enum { LEAST_SAMPLES = 900 }; /* along the longer side; with fewer, the cracks would look beaded */
    int shift = 0;
    while (GREATER(site->visible.width, site->visible.height) >> (shift + 1) >= LEAST_SAMPLES)
        shift++;
    struct veins veins = { .site = site, .grid = grid_new(arena, site, shift) };
    for (int i = 0; i < 2; i++) {
        veins.keys[i] = ARENA_ARRAY(arena, float, veins.grid.columns);
        veins.reaches[i] = ARENA_ARRAY(arena, float, veins.grid.columns);
    }
    return veins;
}

static void trace_row(const struct veins *veins, int row)
{
    const struct site *site = veins->site;
    struct rect area = site->visible;
    float pixel = 1.0F / GREATER(area.width, area.height);
    struct pattern pattern = {
        .left = (area.x + 0.5F - site->center.x) * pixel,
        .y = (area.y + (row << veins->grid.shift) + 0.5F - site->center.y) * pixel,
        .step = pixel * (1 << veins->grid.shift),
        .trunk_salt = chance_salt(site->stage->seed, SALT_TRUNK),
        .twig_salt = chance_salt(site->stage->seed, SALT_TWIG),
    };
    trace(pattern, veins->grid.columns, veins->keys[row % 2], veins->reaches[row % 2]);
}

void veins_read_row(struct veins *veins, int y, float *keys, float *reach)
{
    int row = y >> veins->grid.shift, above = row % 2;
    while (veins->traced < row + 2)
        trace_row(veins, veins->traced++);
    grid_read_row(&veins->grid, veins->keys[above], veins->keys[!above], y, keys);
    grid_read_row(&veins->grid, veins->reaches[above], veins->reaches[!above], y, reach);
}
