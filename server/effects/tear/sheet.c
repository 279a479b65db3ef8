#include "effects/tear/sheet.h"

#include "effects/tear/paper.h"

/* How far the shadow of a torn edge falls into the hole, and how far baked.glsl measures round the flap. */
static const float EDGE_SHADOW_REACH = 0.05F, OUTLINE_REACH = 0.04F, OUTLINE_PIXELS = 5;
/* The rim and its shadow show through a translucent flap, so they fade in over this length behind the fold.
 */
static const float FADE_LENGTH = 0.03F;

static const float NO_FOLDS[TEAR_MOST_LANES] = { TEAR_FAR, TEAR_FAR, TEAR_FAR };

void tear_sheet_use(const struct tear_sheet *sheet, const char *vertex, const char *fragment)
{
    struct color paper = sheet->tear->paper;
    gl_use_program(sheet->gl, vertex, fragment);
    tear_layout_apply(sheet->layout);
    gl_set_vec4("paper_color", paper.r, paper.g, paper.b, paper.a);
    gl_set_float("shadow_strength", sheet->tear->shadow);
}

static void set_folds(const struct tear_layout *layout, const float folds[TEAR_MOST_LANES])
{
    gl_set_vec3("folds", folds[0], folds[1], folds[2]);
    gl_set_vec2("lane_ends", layout->lanes[0].to, layout->lane_count > 1 ? layout->lanes[1].to : TEAR_FAR);
}

static void fill_holes(const struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES], float limit,
                       struct color color)
{
    tear_sheet_use(sheet, "tear/tile.vert", "tear/fill.frag");
    set_folds(sheet->layout, folds);
    gl_set_vec4("fill", color.r, color.g, color.b, color.a);
    tear_tiles_draw(&sheet->tiles, TEAR_TILE_HOLE, limit);
}

/* Away from its edges, the flap is either wholly absent or wholly there. */
static void bake_interior(const struct tear_sheet *sheet, struct arena *arena, float limit)
{
    static const float absent[4] = { 0 };
    struct gl_target target = gl_target_new(arena, &sheet->outline, 1, NULL);
    gl_target_bind(&target);
    glClearBufferfv(GL_COLOR, 0, absent);
    fill_holes(sheet, NO_FOLDS, limit, (struct color){ 1, 1, 0, 0 });
}

static void bake_edges(const struct tear_sheet *sheet, const struct tear_field *field,
                       const struct stage *stage, float limit)
{
    const struct tear_grid *grid = &field->grid;
    struct gl_texture edges =
        gl_texture_new(stage->arena, GL_RG16F, grid->columns, grid->rows, GL_LINEAR, field->edges);
    const struct gl_texture baked[] = { sheet->marks, sheet->outline };
    struct gl_target target = gl_target_new(stage->arena, baked, COUNT_OF(baked), NULL);
    tear_sheet_use(sheet, "tear/tile.vert", "tear/bake.frag");
    tear_paper_apply(sheet->gl, sheet->layout);
    gl_texture_bind(&edges, 1);
    gl_set_vec2("field_size", grid->columns, grid->rows);
    gl_set_float("field_step", grid->step);
    gl_set_float("detail", field->detail);
    gl_set_uint("seed", stage->seed);
    gl_target_bind(&target);
    tear_tiles_draw(&sheet->tiles, TEAR_TILE_EDGE, limit);
}

static struct gl_texture canvas_texture(const struct stage *stage, const void *pixels)
{
    return gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR, pixels);
}

struct tear_sheet tear_sheet_new(const struct tear *tear, const struct tear_layout *layout,
                                 const struct tear_field *field, const struct stage *stage, float limit)
{
    float reach = fmaxf(OUTLINE_REACH, OUTLINE_PIXELS * layout->pixel + field->slack);
    struct tear_sheet sheet = {
        .tear = tear,
        .layout = layout,
        .gl = stage->gl,
        .tiles = tear_tiles_new(stage->arena, layout, field, fmaxf(EDGE_SHADOW_REACH, reach), reach),
        .source = canvas_texture(stage, stage->source->pixels),
        .marks = canvas_texture(stage, NULL),
        .outline = canvas_texture(stage, NULL),
    };
    bake_interior(&sheet, stage->arena, limit);
    bake_edges(&sheet, field, stage, limit);
    return sheet;
}

void tear_sheet_draw(const struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES])
{
    float limit = fmaxf(fmaxf(folds[0], folds[1]), folds[2]);
    fill_holes(sheet, folds, limit, (struct color){ 0 });

    tear_sheet_use(sheet, "tear/tile.vert", "tear/sheet.frag");
    set_folds(sheet->layout, folds);
    gl_set_float("fade_length", fminf(FADE_LENGTH, sheet->tear->radius));
    gl_texture_bind(&sheet->source, 0);
    gl_texture_bind(&sheet->marks, 1);
    tear_tiles_draw(&sheet->tiles, TEAR_TILE_EDGE, limit);
}
