#include "effects/disintegrate/resting.h"

enum tile_state { TILE_EMPTY, TILE_UNTOUCHED, TILE_AT_FRONT };

struct moment {
    float progress, edge_width, afterglow, window;
};

static enum tile_state state_of(const struct schedule_tile *tile, struct moment moment)
{
    if (moment.progress >= 1 || tile->first > tile->last ||
        moment.progress > tile->last + moment.window + moment.afterglow)
        return TILE_EMPTY;
    return moment.progress + moment.edge_width <= tile->first ? TILE_UNTOUCHED : TILE_AT_FRONT;
}

/* Untouched tiles are copied at once, which costs a tenth of shading them. The others are added to the scene.
 */
static void visit_row(struct scene *scene, int row, struct moment moment)
{
    const struct schedule *schedule = &scene->schedule;
    const struct schedule_tile *tiles = schedule->tiles + (size_t)row * (size_t)schedule->columns;
    struct rect area = scene->site.visible;
    int side = schedule->tile_side, top = area.y + row * side,
        bottom = LESSER(top + side, area.y + area.height);
    for (int column = 0; column < schedule->columns;) {
        enum tile_state state = state_of(&tiles[column], moment);
        int left = area.x + column * side;
        while (column < schedule->columns && state_of(&tiles[column], moment) == state)
            column++;
        int right = area.x + LESSER(column * side, area.width);
        if (state == TILE_UNTOUCHED)
            glBlitFramebuffer(left, top, right, bottom, left, top, right, bottom, GL_COLOR_BUFFER_BIT,
                              GL_NEAREST);
        else if (state == TILE_AT_FRONT)
            scene_add_rect(scene, (struct rect){ left, top, right - left, bottom - top });
    }
}

/* On a small canvas the edge colours are squeezed into a pixel or two, and would sparkle from one sample. */
static int samples_for(const struct site *site)
{
    enum { SAMPLES_PER_HEIGHT = 700, MOST_SAMPLES = 6 };
    if (site->params->shape != SHAPE_POWDER || site->params->edge_colors.count == 0)
        return 1;
    return (int)CLAMP(SAMPLES_PER_HEIGHT / site->unit, 1, MOST_SAMPLES);
}

void resting_draw(struct scene *scene, float progress)
{
    const struct disintegrate *params = scene->site.params;
    struct moment moment = { .progress = progress, .window = scene->schedule.window };
    /* Shards crack before the edge colours reach them, and take those colours as pieces. */
    if (params->shape != SHAPE_SHARD) {
        moment.edge_width = scene_edge_width(scene, progress);
        moment.afterglow = LESSER(params->afterglow, params->lifetime);
    }
    gl_target_bind(&scene->canvas);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene->source_target.id);
    for (int row = 0; row < scene->schedule.rows; row++)
        visit_row(scene, row, moment);

    gl_use_program(scene->site.stage->gl, "disintegrate/rects.vert", "disintegrate/front.frag");
    scene_set_uniforms(scene, progress);
    gl_set_float("edge_width", moment.edge_width);
    gl_set_int("samples", samples_for(&scene->site));
    gl_set_float("afterglow", moment.afterglow);
    gl_set_float("flicker", params->flicker);
    scene_draw_rects(scene);
}
