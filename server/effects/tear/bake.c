#include "effects/tear/bake.h"

#include "base/buffer.h"
#include "effects/tear/paper.h"
#include "effects/underlay.h"
#include "image/pixel.h"

/* How far the shadow of a torn edge falls into the hole. */
static const float EDGE_SHADOW_REACH = 0.05F;
/* How far to either side of the flap's edge its anti-aliasing reads the outline. */
static const float SMOOTHING_PIXELS = 3.5F;
/* Allows for rounding, and for filtered reads just beyond the limit. */
enum { FRINGE_PIXELS = 4 };
enum { FIELD_UNIT = 1 };

/* A texel of the outline where both distances inside the flap's edge are at their greatest. */
static const uint32_t DEEP_INSIDE = 0x0000ffffU;

/* Away from its edges, the flap is either wholly absent or wholly there. */
static void paint_plain_outline(const void *subject, int y, uint8_t *row)
{
    const struct tear_baked *baked = subject;
    const struct tear_tiles *tiles = &baked->tiles;
    memset(row, 0, (size_t)baked->outline.width * 4);
    for (int i = tiles->first_runs[y / tiles->side]; i < tiles->first_runs[y / tiles->side + 1]; i++) {
        struct tear_run run = tiles->runs[i];
        for (int x = 0; run.kind == TEAR_TILE_HOLE && x < run.area.width; x++)
            pixel_store(row, run.area.x + x, DEEP_INSIDE);
    }
}

/* Binds the centres of the edge tiles that begin before `limit` as vertices, and returns their number. */
static int list_edge_tiles(struct arena *arena, const struct tear_tiles *tiles,
                           const struct tear_layout *layout, float limit)
{
    float half = tiles->side / 2.0F;
    limit += (half * (fabsf(layout->along.x) + fabsf(layout->along.y)) + FRINGE_PIXELS) * layout->pixel;
    struct buffer *centres = buffer_new(arena);
    for (int i = 0; i < tiles->run_count; i++) {
        struct tear_run run = tiles->runs[i];
        for (int x = 0; run.kind == TEAR_TILE_EDGE && x < run.area.width; x += tiles->side) {
            struct xy centre = { run.area.x + x + half, run.area.y + half };
            if (tear_dot(tear_place_of_pixel(layout, centre), layout->along) < limit)
                buffer_append(centres, &centre, sizeof centre);
        }
    }
    gl_vertex_array_new(arena);
    gl_buffer_new(arena, GL_ARRAY_BUFFER, centres->size, centres->data);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return (int)(centres->size / sizeof(struct xy));
}

static void use_program(struct arena *arena, const struct tear *tear, const struct tear_layout *layout,
                        const struct tear_field *field, const struct stage *stage)
{
    const struct tear_grid *grid = &field->grid;
    struct gl_texture edges =
        gl_texture_new(arena, GL_RG16F, grid->columns, grid->rows, GL_LINEAR, field->edges);
    gl_use_program(stage->gl, "tear/bake.vert", "tear/bake.frag");
    tear_layout_apply(layout);
    tear_paper_bind(stage->gl, layout);
    gl_texture_bind(&edges, FIELD_UNIT);
    gl_set_vec2("given_bake.field_size", grid->columns, grid->rows);
    gl_set_float("given_bake.field_scale", 1 / grid->step);
    gl_set_float("given_bake.detail", field->detail);
    gl_set_float("given_bake.shadow_strength", tear->shadow);
    gl_set_uint("given_bake.seed", stage->seed);
}

/* Each tile is a point, since pixels on the diagonal between two triangles would be shaded twice. */
static void draw_tiles(const struct tear_layout *layout, int side, int count)
{
    /* A point is dropped if its centre is outside the viewport. */
    int width = layout->canvas_width + side, height = layout->canvas_height + side;
    glViewport(0, 0, width, height);
    gl_set_vec2("viewport", width, height);
    gl_set_float("side", side);
    glDrawArrays(GL_POINTS, 0, count);
}

static void read_marks(const struct tear_tiles *tiles, struct image *marks)
{
    glPixelStorei(GL_PACK_ROW_LENGTH, marks->width);
    for (int i = 0; i < tiles->run_count; i++) {
        struct tear_run run = tiles->runs[i];
        if (run.kind == TEAR_TILE_EDGE)
            glReadPixels(run.area.x, run.area.y, run.area.width, run.area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                         image_at(marks, run.start, 0));
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

struct tear_baked tear_bake(const struct tear *tear, const struct tear_layout *layout,
                            const struct tear_field *field, const struct stage *stage, float limit,
                            const struct gl_texture *scratch)
{
    float reach = fmaxf(TEAR_OUTLINE_REACH, SMOOTHING_PIXELS * layout->pixel + field->slack);
    struct tear_baked baked = {
        .tiles = tear_tiles_new(stage->arena, layout, field, fmaxf(EDGE_SHADOW_REACH, reach), reach),
        .outline = gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR, NULL),
    };
    baked.marks = (struct image){ baked.tiles.edge_length, baked.tiles.side, NULL };
    baked.marks.pixels = arena_alloc(stage->arena, image_size(&baked.marks));
    underlay_paint((struct underlay){ paint_plain_outline, .subject = &baked }, &baked.outline);

    struct arena *arena = arena_new();
    const struct gl_texture outputs[] = { *scratch, baked.outline };
    gl_target_new(arena, outputs, COUNT_OF(outputs), NULL);
    use_program(arena, tear, layout, field, stage);
    draw_tiles(layout, baked.tiles.side, list_edge_tiles(arena, &baked.tiles, layout, limit));
    read_marks(&baked.tiles, &baked.marks);
    arena_free(arena);
    return baked;
}
