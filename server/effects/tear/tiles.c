#include "effects/tear/tiles.h"

#include "base/buffer.h"

/* Pixels. llvmpipe shades blocks of 4 x 4, and setting up a tile costs about as much as shading a block. */
enum { SIDE_STEP = 8, MOST_SIDE = 32, TILES_ACROSS = 64 };

struct tiling {
    const struct tear_layout *layout;
    const struct tear_field *field;
    struct tear_edges limits;
};

static enum tear_tile classify(const struct tiling *tiling, struct rect tile)
{
    const struct tear_grid *grid = &tiling->field->grid;
    struct rect picture = tiling->layout->picture;
    int left = GREATER(tile.x - picture.x, 0), right = LESSER(tile.x + tile.width - picture.x, picture.width);
    int top = GREATER(tile.y - picture.y, 0),
        bottom = LESSER(tile.y + tile.height - picture.y, picture.height);
    if (left >= right || top >= bottom)
        return TEAR_TILE_WHOLE;
    bool is_hole = true, is_whole = true;
    for (int y = top / grid->cell, first = left / grid->cell; y * grid->cell < bottom; y++) {
        for (int x = first; x * grid->cell < right; x++) {
            struct tear_edges edges = tiling->field->edges[y * grid->columns + x];
            is_hole &= edges.hole < tiling->limits.hole;
            is_whole &= edges.print > tiling->limits.print;
        }
    }
    return is_hole ? TEAR_TILE_HOLE : is_whole ? TEAR_TILE_WHOLE : TEAR_TILE_EDGE;
}

static void add_row(struct tear_tiles *tiles, const struct tiling *tiling, int top, struct buffer *runs)
{
    int width = tiling->layout->canvas_width;
    struct rect tile = { .y = top, .height = LESSER(tiles->side, tiling->layout->canvas_height - top) };
    for (enum tear_tile last = TEAR_TILE_WHOLE; tile.x < width; tile.x += tiles->side) {
        tile.width = LESSER(tiles->side, width - tile.x);
        struct tear_run run = { classify(tiling, tile), tile, tiles->edge_length };
        if (run.kind != TEAR_TILE_WHOLE && run.kind == last) {
            ((struct tear_run *)runs->data)[tiles->run_count - 1].area.width += tile.width;
        } else if (run.kind != TEAR_TILE_WHOLE) {
            buffer_append(runs, &run, sizeof run);
            tiles->run_count++;
        }
        tiles->edge_length += run.kind == TEAR_TILE_EDGE ? tile.width : 0;
        last = run.kind;
    }
}

struct tear_tiles tear_tiles_new(struct arena *arena, const struct tear_layout *layout,
                                 const struct tear_field *field, float hole_reach, float print_reach)
{
    struct tiling tiling = { layout, field, { -hole_reach, print_reach } };
    int wanted = LESSER(layout->picture.width, layout->picture.height) / TILES_ACROSS;
    struct tear_tiles tiles = { .side = CLAMP(wanted / SIDE_STEP * SIDE_STEP, SIDE_STEP, MOST_SIDE) };
    int rows = (layout->canvas_height + tiles.side - 1) / tiles.side;
    struct buffer *runs = buffer_new(arena);
    tiles.first_runs = ARENA_ARRAY(arena, int, rows + 1);
    for (int row = 0; row < rows; row++) {
        add_row(&tiles, &tiling, row * tiles.side, runs);
        tiles.first_runs[row + 1] = tiles.run_count;
    }
    tiles.runs = (const struct tear_run *)runs->data;
    return tiles;
}
