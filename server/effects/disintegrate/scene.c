#include "effects/disintegrate/scene.h"

#include "effects/disintegrate/chance.h"

enum { RAMP_TEXELS = 255 };
enum { SOURCE_UNIT, SCHEDULE_UNIT, RAMPS_UNIT };

struct ramp_texel {
    uint8_t tint[4];
    uint32_t opacity;
};

/* The weight of stop `index` at a `place` that is counted in stops. */
static float stop_weight(float place, int index)
{
    return fmaxf(1 - fabsf(place - index), 0);
}

/* The ramp runs from the first stop to stop `last`. One past the end of the list is transparent. */
static void paint_tints(struct list colors, int last, struct ramp_texel *row)
{
    const struct color *stops = colors.items;
    for (int x = 0; x < RAMP_TEXELS; x++) {
        float place = (float)x * last / (RAMP_TEXELS - 1), tint[4] = { 0 };
        for (int i = (int)place; i < LESSER((int)place + 2, colors.count); i++) {
            const float channels[] = { stops[i].r, stops[i].g, stops[i].b, 1 };
            for (int c = 0; c < 4; c++)
                tint[c] += channels[c] * stops[i].a * stop_weight(place, i);
        }
        for (int c = 0; c < 4; c++)
            row[x].tint[c] = (uint8_t)(tint[c] * 255 + 0.5F);
    }
}

static void paint_life(struct list colors, struct list opacity, struct ramp_texel *row)
{
    const float *stops = opacity.items;
    paint_tints(colors, GREATER(colors.count - 1, 0), row);
    for (int x = 0; x < RAMP_TEXELS; x++) {
        float place = (float)x * (opacity.count - 1) / (RAMP_TEXELS - 1);
        int before = (int)place, after = LESSER(before + 1, opacity.count - 1);
        row[x].opacity = (uint32_t)(chance_blend(stops[before], stops[after], place - before) * 255 + 0.5F);
    }
}

static struct gl_texture ramps_new(struct arena *arena, const struct disintegrate *params)
{
    struct ramp_texel rows[RAMP_COUNT][RAMP_TEXELS] = { 0 };
    paint_tints(params->edge_colors, params->edge_colors.count, rows[RAMP_EDGE]);
    paint_life(params->colors, params->opacity, rows[RAMP_FLIGHT]);
    paint_life(params->flakes.colors, params->flakes.opacity, rows[RAMP_FLAKES]);
    return gl_texture_new(arena, GL_RG32UI, RAMP_TEXELS, RAMP_COUNT, GL_NEAREST, rows);
}

void particle_scene_open(struct scene *scene)
{
    const struct stage *stage = scene->site.stage;
    struct arena *arena = stage->arena;
    scene->source =
        gl_texture_new(arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR, stage->source->pixels);
    scene->source_target = gl_target_new(arena, &scene->source, 1, NULL);
    struct gl_texture canvas = gl_texture_new(arena, GL_RGBA8, stage->width, stage->height, GL_NEAREST, NULL);
    scene->canvas = gl_target_new(arena, &canvas, 1, NULL);
    scene->ramps = ramps_new(arena, scene->site.params);

    scene->rects = buffer_new(arena);
    scene->rect_array = gl_vertex_array_new(arena);
    scene->rect_buffer = gl_buffer_new(arena, GL_ARRAY_BUFFER, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
}

float scene_edge_width(const struct scene *scene, float progress)
{
    const float GROWTH = 2.5F;
    const struct disintegrate *params = scene->site.params;
    return params->edge_colors.count > 0 ? fminf(params->edge_width, GROWTH * progress) : 0;
}

void scene_set_uniforms(const struct scene *scene, float progress)
{
    gl_texture_bind(&scene->source, SOURCE_UNIT);
    gl_texture_bind(&scene->schedule.texture, SCHEDULE_UNIT);
    gl_texture_bind(&scene->ramps, RAMPS_UNIT);
    gl_set_int("source", SOURCE_UNIT);
    gl_set_int("schedule", SCHEDULE_UNIT);
    gl_set_int("ramps", RAMPS_UNIT);
    gl_set_vec2("canvas_size", scene->canvas.width, scene->canvas.height);
    gl_set_ivec2("visible_corner", scene->site.visible.x, scene->site.visible.y);
    gl_set_ivec2("visible_size", scene->site.visible.width, scene->site.visible.height);
    gl_set_float("window", scene->schedule.window);
    gl_set_float("edge_width", scene_edge_width(scene, progress));
    gl_set_float("progress", progress);
}

void scene_add_rect(struct scene *scene, struct rect rect)
{
    float left = rect.x, top = rect.y, right = rect.x + rect.width, bottom = rect.y + rect.height;
    const struct xy corners[] = { { left, top },  { right, top },    { left, bottom },
                                  { right, top }, { right, bottom }, { left, bottom } };
    buffer_append(scene->rects, corners, sizeof corners);
}

void scene_draw_rects(struct scene *scene)
{
    if (scene->rects->size == 0)
        return;
    glBindVertexArray(scene->rect_array);
    glBindBuffer(GL_ARRAY_BUFFER, scene->rect_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)scene->rects->size, scene->rects->data, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(scene->rects->size / sizeof(struct xy)));
    scene->rects->size = 0;
}

void scene_blend_over(void)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}
