#include "effects/tear/tiles.h"

#include "base/buffer.h"

/* llvmpipe shades blocks of 4 x 4 pixels, so smaller tiles save nothing. */
enum { LEAST_TILE_PIXELS = 8, LEAST_TILE_CELLS = 2 };
/* Allows for rounding, and for filtered reads just beyond a stretch. */
enum { FRINGE_PIXELS = 4 };

struct tiling {
    const struct tear_field *field;
    struct rect picture;
    int cells; /* along the side of a tile */
    int columns, rows;
    uint8_t *kinds; /* each an enum tear_tile */
};

static enum tear_tile classify(const struct tiling *tiling, int column, int row, struct tear_edges limits)
{
    const struct tear_grid *grid = &tiling->field->grid;
    int right = LESSER((column + 1) * tiling->cells, grid->columns);
    int bottom = LESSER((row + 1) * tiling->cells, grid->rows);
    float most_hole = -TEAR_FAR, least_print = TEAR_FAR;
    for (int y = row * tiling->cells; y < bottom; y++) {
        for (int x = column * tiling->cells; x < right; x++) {
            struct tear_edges edges = tiling->field->edges[y * grid->columns + x];
            most_hole = GREATER(most_hole, edges.hole);
            least_print = LESSER(least_print, edges.print);
        }
    }
    if (most_hole < limits.hole)
        return TEAR_TILE_HOLE;
    return least_print > limits.print ? TEAR_TILE_WHOLE : TEAR_TILE_EDGE;
}

/* `area` is in tiles, and the vertices are in canvas pixels. */
static void add_rectangle(const struct tiling *tiling, struct rect area, struct buffer *vertices)
{
    struct rect picture = tiling->picture;
    int side = tiling->cells * tiling->field->grid.cell;
    float left = picture.x + area.x * side, top = picture.y + area.y * side;
    float right = picture.x + LESSER((area.x + area.width) * side, picture.width);
    float bottom = picture.y + LESSER((area.y + area.height) * side, picture.height);
    const struct xy corners[] = { { left, top },  { right, top },   { left, bottom },
                                  { right, top }, { left, bottom }, { right, bottom } };
    buffer_append(vertices, corners, sizeof corners);
}

/* Marks a run of tiles as taken if all are of this kind. */
static bool take_run(struct tiling *tiling, int column, int row, int count, enum tear_tile kind)
{
    uint8_t *run = tiling->kinds + (size_t)row * (size_t)tiling->columns + column;
    for (int i = 0; i < count; i++)
        if (run[i] != kind)
            return false;
    for (int i = 0; i < count; i++)
        run[i] = TEAR_TILE_WHOLE;
    return true;
}

/* Pixels on a rectangle's diagonal are shaded twice, so tiles are joined into few and stout rectangles. */
static void gather(struct tiling *tiling, enum tear_tile kind, struct buffer *vertices)
{
    for (int row = 0; row < tiling->rows; row++) {
        for (int column = 0; column < tiling->columns; column++) {
            struct rect area = { column, row, 0, 1 };
            while (column + area.width < tiling->columns &&
                   take_run(tiling, column + area.width, row, 1, kind))
                area.width++;
            if (area.width == 0)
                continue;
            while (row + area.height < tiling->rows &&
                   take_run(tiling, column, row + area.height, area.width, kind))
                area.height++;
            add_rectangle(tiling, area, vertices);
        }
    }
}

struct tear_tiles tear_tiles_new(struct arena *arena, const struct tear_layout *layout,
                                 const struct tear_field *field, float hole_reach, float print_reach)
{
    const struct tear_grid *grid = &field->grid;
    int cells = GREATER((LEAST_TILE_PIXELS + grid->cell - 1) / grid->cell, LEAST_TILE_CELLS);
    struct tiling tiling = {
        field, layout->picture, cells, (grid->columns + cells - 1) / cells, (grid->rows + cells - 1) / cells,
        NULL
    };
    tiling.kinds = ARENA_ARRAY(arena, uint8_t, tiling.columns * tiling.rows);
    struct tear_edges limits = { -hole_reach - grid->step, print_reach + grid->step };
    for (int i = 0; i < tiling.columns * tiling.rows; i++)
        tiling.kinds[i] = classify(&tiling, i % tiling.columns, i / tiling.columns, limits);

    struct tear_tiles tiles = { .vertex_array = gl_vertex_array_new(arena),
                                .along = layout->canvas_along,
                                .fringe = FRINGE_PIXELS * layout->pixel };
    struct buffer *vertices = buffer_new(arena);
    for (enum tear_tile kind = 0; kind < TEAR_TILE_WHOLE; kind++) {
        tiles.first[kind] = (int)(vertices->size / sizeof(struct xy));
        gather(&tiling, kind, vertices);
        tiles.count[kind] = (int)(vertices->size / sizeof(struct xy)) - tiles.first[kind];
    }
    gl_buffer_new(arena, GL_ARRAY_BUFFER, vertices->size, vertices->data);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return tiles;
}

void tear_tiles_draw(const struct tear_tiles *tiles, enum tear_tile kind, struct interval stretch)
{
    float from = fmaxf(stretch.from, tiles->along.from) - tiles->fringe;
    float to = fminf(stretch.to, tiles->along.to) + tiles->fringe;
    if (from >= to)
        return;
    gl_set_vec2("stretch", from, to);
    glBindVertexArray(tiles->vertex_array);
    glDrawArrays(GL_TRIANGLES, tiles->first[kind], tiles->count[kind]);
    glBindVertexArray(0);
}
