#include "effects/tear/sheet.h"

#include "effects/tear/paper.h"

/* How far the shadow of a torn edge falls into the hole, and how far baked.glsl measures round the flap. */
static const float EDGE_SHADOW_REACH = 0.05F, OUTLINE_REACH = 0.04F, OUTLINE_PIXELS = 5;
/* The rim and its shadow show through a translucent flap, so they fade in over this length behind the fold.
 */
static const float FADE_LENGTH = 0.03F;

void tear_sheet_use(const struct tear_sheet *sheet, const char *vertex, const char *fragment)
{
    struct color paper = sheet->tear->paper;
    gl_use_program(sheet->gl, vertex, fragment);
    tear_layout_apply(sheet->layout);
    gl_set_vec4("paper_color", paper.r, paper.g, paper.b, paper.a);
    gl_set_float("shadow_strength", sheet->tear->shadow);
}

/* Away from its edges, the flap is either wholly absent or wholly there. */
static void bake_interior(const struct tear_sheet *sheet, struct arena *arena, float limit)
{
    static const float absent[4] = { 0 };
    struct gl_target target = gl_target_new(arena, &sheet->outline, 1, NULL);
    gl_target_bind(&target);
    glClearBufferfv(GL_COLOR, 0, absent);
    tear_sheet_use(sheet, "tear/tile.vert", "tear/interior.frag");
    tear_tiles_draw(&sheet->tiles, TEAR_TILE_HOLE, (struct interval){ -TEAR_FAR, limit });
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
    tear_tiles_draw(&sheet->tiles, TEAR_TILE_EDGE, (struct interval){ -TEAR_FAR, limit });
}

static struct gl_texture canvas_texture(const struct stage *stage)
{
    return gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR, NULL);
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
        .source = canvas_texture(stage),
        .marks = canvas_texture(stage),
        .outline = canvas_texture(stage),
        .torn = canvas_texture(stage),
    };
    sheet.torn_target = gl_target_new(stage->arena, &sheet.torn, 1, NULL);
    tear_sheet_reload(&sheet, stage->source);
    bake_interior(&sheet, stage->arena, limit);
    bake_edges(&sheet, field, stage, limit);
    return sheet;
}

void tear_sheet_reload(struct tear_sheet *sheet, const struct image *source)
{
    gl_texture_write(&sheet->source, source->pixels);
    gl_texture_write(&sheet->torn, source->pixels);
    for (int i = 0; i < TEAR_MOST_LANES; i++)
        sheet->folds[i] = -TEAR_FAR;
}

static void move_folds(struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES])
{
    const struct tear_layout *layout = sheet->layout;
    float fade_length = fminf(FADE_LENGTH, sheet->tear->radius);
    struct interval passed = INTERVAL_EMPTY;
    for (int i = 0; i < TEAR_MOST_LANES; i++) {
        if (folds[i] != sheet->folds[i])
            interval_widen(&passed, fminf(folds[i], sheet->folds[i]) - fade_length,
                           fmaxf(folds[i], sheet->folds[i]));
        sheet->folds[i] = folds[i];
    }
    gl_target_bind(&sheet->torn_target);
    tear_sheet_use(sheet, "tear/tile.vert", "tear/sheet.frag");
    gl_set_vec3("folds", folds[0], folds[1], folds[2]);
    gl_set_vec2("lane_ends", layout->lanes[0].to, layout->lane_count > 1 ? layout->lanes[1].to : TEAR_FAR);
    gl_set_float("fade_length", fade_length);
    gl_texture_bind(&sheet->source, 0);
    gl_texture_bind(&sheet->marks, 1);
    for (enum tear_tile kind = 0; kind < TEAR_TILE_WHOLE; kind++) {
        gl_set_int("has_marks", kind == TEAR_TILE_EDGE);
        tear_tiles_draw(&sheet->tiles, kind, passed);
    }
}

void tear_sheet_draw(struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES],
                     const struct gl_target *target)
{
    move_folds(sheet, folds);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->id);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl_target_bind(target);
}
