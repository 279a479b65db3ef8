#include "effects/hose/draw.h"

#include "effects/blend.h"
#include "effects/hose/look.h"
#include "image/resample.h"

#include <math.h>

/* Pixels. */
enum { LEAST_TILE_SIDE = 8, MOST_TILE_SIDE = 1024 };
enum { SMALL_SIDE = 256, MOST_OVERSAMPLED_SIDE = 1024, THIN_RADIUS = 2 };

/* llvmpipe runs both sides of a branch, so each material has a program of its own. */
static const struct shading {
    const char *plain, *printed;
    float roughness;
} shadings[] = {
    [MATERIAL_PLASTIC] = { "hose/plastic.frag", "hose/printed_solid.frag", 0.03f },
    [MATERIAL_CHROME] = { "hose/chrome.frag", "hose/printed_metal.frag", 0.02f },
    [MATERIAL_RUBBER] = { "hose/rubber.frag", "hose/printed_solid.frag", 0.14f },
    [MATERIAL_BRAID] = { "hose/braid.frag", "hose/printed_metal.frag", 0.42f },
    [MATERIAL_STRIPES] = { "hose/stripes.frag", "hose/printed_solid.frag", 0.03f },
    [MATERIAL_NEON] = { "hose/neon.frag", "hose/printed_solid.frag", 0 },
};
static const struct shading fitting_shading = { "hose/chrome.frag", "hose/chrome.frag", 0.1f };

/*
 * Welds are drawn twice more, faintly and lifted towards the eye, so that they reach under a pixel further
 * into the tube that they meet. Over their own faces that changes nothing.
 */
static const struct pass {
    enum piece piece;
    float lift; /* pixels, for each unit of the surface's slope */
    float opacity;
} passes[] = {
    { PIECE_FACE, 0, 1 }, { PIECE_WELD, 0.55f, 0.5f }, { PIECE_WELD, 1.1f, 0.33f }, { PIECE_FIN, 0, 1 }
};

static const struct attribute {
    GLuint offset;
    GLint size;
    GLenum type;
} attributes[] = {
    { offsetof(struct skin_vertex, pixel), 4, GL_FLOAT },
    { offsetof(struct skin_vertex, normal), 4, GL_FLOAT },
    { offsetof(struct skin_vertex, exposure), 4, GL_FLOAT },
    { offsetof(struct skin_vertex, direction), 3, GL_FLOAT },
    { offsetof(struct skin_vertex, color), 4, GL_UNSIGNED_BYTE },
    { offsetof(struct skin_vertex, pattern), 4, GL_FLOAT },
};

static int tile_side(float pixels)
{
    int side = LEAST_TILE_SIDE;
    while (side < pixels && side < MOST_TILE_SIDE)
        side *= 2;
    return side;
}

/* About as large as the picture appears on the thickest tube that carries it. 0 x 0 if none does. */
static struct image tile_for(const struct hose_state *state, const struct stage *stage)
{
    float height = 0;
    for (const struct scene_hose *hose = state->scene.hoses;
         hose < state->scene.hoses + state->scene.hose_count; hose++)
        if (look_is_textured(hose->params, stage->source))
            height = fmaxf(height, 2 * GLM_PIf * hose->thickest / hose->params->texture_wraps /
                                       state->camera.pixel * state->oversampling);
    if (height == 0)
        return (struct image){ 0 };
    struct image tile = { tile_side(height * stage->source->width / stage->source->height), tile_side(height),
                          NULL };
    tile.pixels = arena_alloc(stage->arena, image_size(&tile));
    return tile;
}

static bool fill_tile(struct image *tile, const struct stage *stage, struct error *error)
{
    const struct image *source = stage->source;
    struct arena *arena = arena_new();
    struct image straight = { source->width, source->height, arena_alloc(arena, image_size(source)) };
    image_compose(source, NULL, &straight);
    struct resampling resampling = { .width = source->width,
                                     .height = source->height,
                                     .from = { 0, 0, source->width, source->height },
                                     .to = { tile->pixels, 4, 4 * (ptrdiff_t)tile->width, tile->width,
                                             tile->height } };
    struct row_sink sink;
    if (stage->nearest)
        sink = resample_nearest(arena, &resampling);
    bool ready = stage->nearest || resample_lanczos(arena, &resampling, &sink, error);
    if (ready)
        rows_send(sink, straight.pixels, row_size(ROWS_RGBA8, straight.width), straight.height);
    arena_free(arena);
    return ready;
}

static void open_gl_objects(struct hose_state *state, const struct stage *stage)
{
    struct arena *arena = stage->arena;
    int width = state->tubes.width, height = state->tubes.height;
    struct gl_texture color = gl_texture_new(arena, GL_RGBA8, width, height, GL_NEAREST, NULL);
    struct gl_texture depth = gl_texture_new(arena, GL_DEPTH_COMPONENT32F, width, height, GL_NEAREST, NULL);
    state->drawing = gl_target_new(arena, &color, 1, &depth);
    state->canvas = state->oversampling == 1
                        ? color
                        : gl_texture_new(arena, GL_RGBA8, stage->width, stage->height, GL_NEAREST, NULL);
    state->target = gl_target_new(arena, &state->canvas, 1, NULL);
    if (state->tile.pixels)
        state->tile_texture = gl_tile_new(arena, &state->tile, GL_LINEAR_MIPMAP_LINEAR);
    state->vertex_array = gl_vertex_array_new(arena);
    state->vertex_buffer = gl_buffer_new(arena, GL_ARRAY_BUFFER, 0, NULL);
    gl_buffer_new(arena, GL_ELEMENT_ARRAY_BUFFER, 0, NULL);
    for (int i = 0; i < COUNT_OF(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, attributes[i].size, attributes[i].type, GL_TRUE, attributes[i].offset);
        glVertexAttribBinding(i, 0);
    }
    glBindVertexBuffer(0, state->vertex_buffer, 0, sizeof(struct skin_vertex));
}

/* Fins smooth the edges, but the shading of a tube only a few pixels wide needs more samples. */
static int oversampling_for(const struct hose_state *state, const struct stage *stage)
{
    float thinnest = INFINITY;
    for (int i = 0; i < state->scene.hose_count; i++)
        thinnest = fminf(thinnest, state->scene.hoses[i].thickest / state->camera.pixel);
    int side = GREATER(stage->width, stage->height);
    return side <= SMALL_SIDE || (thinnest < THIN_RADIUS && side <= MOST_OVERSAMPLED_SIDE) ? 2 : 1;
}

bool hose_prepare(void *memory, const void *params, const struct stage *stage, struct error *error)
{
    struct hose_state *state = memory;
    hose_scene_open(&state->scene, params, stage);
    state->camera = hose_camera_frame(&state->scene, stage->picture);
    state->oversampling = oversampling_for(state, stage);
    hose_scene_set_detail(&state->scene, state->camera.pixel / state->oversampling, false);
    state->occlusion = hose_occlusion_new(stage->arena, &state->scene);
    hose_backdrop_open(&state->backdrop, stage);
    state->skin = hose_skin_new(stage->arena);
    state->last_skin = hose_skin_new(stage->arena);
    state->batches.indices = buffer_new(stage->arena);
    state->tile = tile_for(state, stage);
    if (state->tile.pixels && !fill_tile(&state->tile, stage, error))
        return false;
    if (!image_new(stage->arena, stage->width * state->oversampling, stage->height * state->oversampling,
                   &state->tubes, error))
        return false;
    open_gl_objects(state, stage);
    return true;
}

void hose_reload(void *memory, const void *params, const struct stage *stage)
{
    (void)params;
    struct hose_state *state = memory;
    struct error same_as_in_prepare;
    if (!state->tile.pixels || !fill_tile(&state->tile, stage, &same_as_in_prepare))
        return;
    gl_tile_write(&state->tile_texture, &state->tile);
    state->tile_is_new = true;
}

static void set_color(const char *name, vec3s color)
{
    gl_set_vec3(name, color.r, color.g, color.b);
}

static void use_finish(const struct hose_state *state, const struct stage *stage,
                       const struct scene_hose *hose, enum finish finish, float progress)
{
    const struct hose *params = hose->params;
    struct look look = hose_look_of(&state->scene, hose, progress);
    const struct shading *shading = finish == FINISH_BODY ? &shadings[params->material] : &fitting_shading;
    gl_use_program(stage->gl, "hose/tube.vert",
                   look_is_textured(params, stage->source) ? shading->printed : shading->plain);
    gl_set_vec2("canvas", state->drawing.width, state->drawing.height);
    gl_set_float("oversampling", state->oversampling);
    set_color("color", look.color);
    set_color("second_color", look.second_color);
    gl_set_float("roughness", shading->roughness);
    gl_set_float("wraps", params->texture_wraps);
    gl_set_float("radiance", params->material == MATERIAL_NEON);
}

static void draw_pass(const struct hose_state *state, const struct shot *shot, const struct stage *stage,
                      const struct pass *pass)
{
    for (int i = 0; i < state->scene.hose_count; i++) {
        for (enum finish finish = 0; finish < FINISH_COUNT; finish++) {
            struct batch batch = state->batches.ranges[i][pass->piece][finish];
            if (batch.count == 0)
                continue;
            use_finish(state, stage, &state->scene.hoses[i], finish, shot->progress);
            gl_set_float("lift", pass->lift / shot->view->focal);
            gl_set_float("opacity", pass->opacity);
            uintptr_t offset = batch.first * sizeof(uint32_t);
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer */
            glDrawElements(GL_TRIANGLES, (GLsizei)batch.count, GL_UNSIGNED_INT, (void *)offset);
        }
    }
}

/* All passes share one state, so that each material is compiled once. */
static void draw_skin(const struct hose_state *state, const struct shot *shot, const struct stage *stage)
{
    const struct buffer *vertices = state->skin.vertices, *indices = state->batches.indices;
    gl_target_bind(&state->drawing);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindVertexArray(state->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, state->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertices->size, vertices->data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)indices->size, indices->data, GL_STREAM_DRAW);
    if (state->tile.pixels)
        gl_texture_bind(&state->tile_texture, 0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
        if (pass->piece != PIECE_WELD || state->oversampling == 1)
            draw_pass(state, shot, stage, pass);
}

static struct rect joined(struct rect one, struct rect other)
{
    int left = LESSER(one.x, other.x), right = GREATER(one.x + one.width, other.x + other.width);
    int top = LESSER(one.y, other.y), bottom = GREATER(one.y + one.height, other.y + other.height);
    return one.width ? (struct rect){ left, top, right - left, bottom - top } : other;
}

static void update_tubes(struct hose_state *state, const struct shot *shot, const struct stage *stage)
{
    struct image *tubes = &state->tubes;
    struct skin spare = state->last_skin;
    state->last_skin = state->skin;
    state->skin = spare;
    hose_skin_build(&state->skin, shot);
    struct rect area = hose_changed_area(&state->last_skin, &state->skin, state->tile_is_new,
                                         (struct rect){ 0, 0, tubes->width, tubes->height });
    state->tile_is_new = false;
    if (area.width == 0)
        return;
    hose_batches_list(&state->batches, &state->skin, state->scene.hose_count, area);
    draw_skin(state, shot, stage);
    glPixelStorei(GL_PACK_ROW_LENGTH, tubes->width);
    glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 image_at(tubes, area.x, area.y));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    state->covered = joined(state->covered, area);
}

VECTORISED static void lay_tubes(const void *subject, int y, uint8_t *restrict row)
{
    const struct hose_state *state = subject;
    struct rect covered = state->covered;
    int scale = state->oversampling;
    if ((y + 1) * scale <= covered.y || y * scale >= covered.y + covered.height)
        return;
    const uint8_t *upper = image_at(&state->tubes, 0, y * scale),
                  *lower = upper + (size_t)state->tubes.width * 4;
    size_t from = covered.x / scale, to = (covered.x + covered.width + scale - 1) / scale;
    for (size_t x = from; scale == 1 && x < to; x++)
        pixel_store(row, x, blend_over(pixel_load(upper, x), pixel_load(row, x)));
    for (size_t x = from; scale == 2 && x < to; x++)
        pixel_store(row, x, blend_over(pixel_mean(upper, lower, 2 * x, 2 * x + 1), pixel_load(row, x)));
}

const struct gl_target *hose_draw(void *memory, const void *params, const struct stage *stage, float progress)
{
    (void)params;
    struct hose_state *state = memory;
    hose_scene_pose(&state->scene, progress);
    struct view view = hose_camera_view(&state->camera, &state->scene, progress);
    hose_occlusion_measure(state->occlusion, &state->scene, &view);
    hose_backdrop_paint(&state->backdrop, &state->scene, &view, progress);
    view.focal *= state->oversampling;
    view.origin = glms_vec2_scale(view.origin, state->oversampling);
    struct shot shot = { &state->scene, &view, state->occlusion, stage->source, progress };
    update_tubes(state, &shot, stage);
    underlay_paint(
        (struct underlay){ .subject = state, .haze = &state->backdrop.haze, .finish_row = lay_tubes },
        &state->canvas);
    return &state->target;
}
