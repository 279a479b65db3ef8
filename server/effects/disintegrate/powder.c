#include "effects/disintegrate/powder.h"

#include "effects/disintegrate/flight.h"
#include "effects/disintegrate/sums.h"

#include <math.h>
#include <string.h>

enum { SUMS_BINDING, CARRIES_BINDING, TILES_BINDING };

/* In the look that all sizes aim at, the picture is this many specks and cells of haze high. */
enum { SPECKS_PER_HEIGHT = 512, HAZE_CELLS_PER_HEIGHT = 360 };

static struct powder_layer layer_new(const struct stage *stage, int cell_side, int margin, GLenum filter)
{
    struct powder_layer layer = { .cell_side = cell_side, .margin = margin };
    layer.image.width = (stage->width + cell_side - 1) / cell_side + 2 * margin;
    layer.image.height = (stage->height + cell_side - 1) / cell_side + 2 * margin;
    layer.image.pixels = arena_alloc(stage->arena, image_size(&layer.image));
    layer.texture =
        gl_texture_new(stage->arena, GL_RGBA8, layer.image.width, layer.image.height, filter, NULL);
    return layer;
}

static size_t layer_end(const struct powder_layer *layer)
{
    return layer->first_cell + image_size(&layer->image) / 4;
}

/* A thumbnail has too few pixels to make a smooth cloud, so each gives several particles. */
static int copies_for(const struct scene *scene)
{
    enum { PARTICLE_BUDGET = 125000, MOST_COPIES = 32 };
    const struct schedule *schedule = &scene->schedule;
    float pixels = 1;
    for (int i = 0; i < schedule->columns * schedule->rows; i++)
        if (schedule->tiles[i].first <= schedule->tiles[i].last)
            pixels += schedule->tile_side * schedule->tile_side;
    float copies = fminf(PARTICLE_BUDGET / pixels, powf(SPECKS_PER_HEIGHT / scene->site.unit, 2));
    return schedule->stride > 1 ? 1 : (int)CLAMP(copies, 1, MOST_COPIES);
}

/* Specks that are larger than the look asks for are fainter, and the haze makes up for it. */
static void set_strengths(struct powder *powder, const struct scene *scene)
{
    const float FAINTEST = 0.4F;
    const struct disintegrate *params = scene->site.params;
    float per_side = sqrtf(powder->copies) / scene->schedule.stride;
    float fineness = CLAMP(scene->site.unit * per_side / SPECKS_PER_HEIGHT, FAINTEST, 1);
    float speck_strength = 1 - params->haze * (1 - fineness);
    float haze_strength = params->density * (1 + (1 - params->haze) * (1 - fineness));
    powder->specks.full = 255 * powf(per_side * powder->specks.cell_side, 2) / speck_strength;
    powder->haze.full = 255 * powf(per_side * powder->haze.cell_side, 2) / haze_strength;
}

static void *map_buffer(GLuint buffer, size_t size)
{
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    return glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)size,
                            GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
}

static void unmap_buffer(GLuint buffer)
{
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

/* OpenGL ES has no call for this. */
static void clear_buffer(GLuint buffer, size_t size)
{
    void *contents = map_buffer(buffer, size);
    if (contents)
        memset(contents, 0, size);
    unmap_buffer(buffer);
}

/* A cell gathers enough particles to be smooth, and few enough that its sums seldom carry. */
static int haze_cell_side(const struct scene *scene, int copies)
{
    enum { ENOUGH_COPIES = 4, LEAST_SIDE = 2, MOST_SIDE = 8 }; /* sides in particles */
    int stride = scene->schedule.stride;
    int side = (int)lroundf(scene->site.unit / HAZE_CELLS_PER_HEIGHT / stride);
    return copies >= ENOUGH_COPIES ? 1 : stride * CLAMP(side, LEAST_SIDE, MOST_SIDE);
}

struct powder powder_new(const struct scene *scene)
{
    enum { ADDS_PER_CARRY = 64 }; /* each of four sums takes at least 256 adds to fill */
    const struct stage *stage = scene->site.stage;
    const struct schedule *schedule = &scene->schedule;
    struct powder powder = { .copies = copies_for(scene) };
    powder.specks = layer_new(stage, schedule->stride, 0, GL_NEAREST);
    powder.haze = layer_new(stage, haze_cell_side(scene, powder.copies), 1, GL_LINEAR);
    size_t spare_row = (size_t)powder.haze.image.width + 1;
    powder.haze.first_cell = layer_end(&powder.specks) + spare_row;
    powder.cell_count = layer_end(&powder.haze) + spare_row;
    set_strengths(&powder, scene);

    size_t tile_count = (size_t)schedule->columns * (size_t)schedule->rows;
    powder.most_carries = tile_count * SCHEDULE_TILE_PARTICLES * SCHEDULE_TILE_PARTICLES *
                          (size_t)powder.copies / ADDS_PER_CARRY;
    powder.busy_tiles = ARENA_ARRAY(stage->arena, uint32_t, tile_count);
    powder.sums =
        gl_buffer_new(stage->arena, GL_SHADER_STORAGE_BUFFER, sizeof(struct sum) * powder.cell_count, NULL);
    powder.carries = gl_buffer_new(stage->arena, GL_SHADER_STORAGE_BUFFER,
                                   sizeof(uint32_t) * (1 + powder.most_carries), NULL);
    powder.tiles = gl_buffer_new(stage->arena, GL_SHADER_STORAGE_BUFFER, sizeof(uint32_t) * tile_count, NULL);
    return powder;
}

/* Lists the tiles that can have a particle in flight, and returns how many there are. */
static int list_busy_tiles(const struct scene *scene, float progress, uint32_t *list)
{
    const struct schedule *schedule = &scene->schedule;
    const struct schedule_tile *tile = schedule->tiles;
    float wisps = scene->site.params->wisps, longest = flight_longest_life(scene->site.params);
    int count = 0;
    for (int row = 0; row < schedule->rows; row++) {
        for (int column = 0; column < schedule->columns; column++, tile++) {
            float end = tile->last + schedule->window + longest * (1 - wisps * (1 - tile->strand));
            if (tile->first < progress && progress < end)
                list[count++] = (uint32_t)row << 16 | (uint32_t)column;
        }
    }
    return count;
}

static void set_grid(const char *name, const struct powder_layer *layer)
{
    gl_set_vec3(name, 1.0F / layer->cell_side, layer->image.width,
                layer->first_cell + (size_t)layer->margin * ((size_t)layer->image.width + 1));
}

/* The pixels of one square share their random numbers; in powder each particle has its own. */
static void set_grains(const struct scene *scene)
{
    const struct site *site = &scene->site;
    float pitch = scene->schedule.stride;
    bool squares = site->params->shape == SHAPE_SQUARE;
    struct xy origin = squares ? site->grain_origin : (struct xy){ site->visible.x, site->visible.y };
    struct xy size = squares ? site->grain_size : (struct xy){ pitch, pitch };
    gl_set_int("grains_per_copy", squares ? 0 : site->visible.height);
    gl_set_vec2("grain_origin", origin.x, origin.y);
    gl_set_vec2("grains_per_pixel", 1 / size.x, 1 / size.y);
}

static void splat(const struct powder *powder, const struct scene *scene, float progress, int tile_count)
{
    const struct site *site = &scene->site;
    clear_buffer(powder->sums, sizeof(struct sum) * powder->cell_count);
    clear_buffer(powder->carries, sizeof(uint32_t));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SUMS_BINDING, powder->sums);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, CARRIES_BINDING, powder->carries);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TILES_BINDING, powder->tiles);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)sizeof(uint32_t) * tile_count,
                    powder->busy_tiles);

    gl_use_compute(site->stage->gl, "disintegrate/splat.comp");
    flight_set_uniforms(scene, RAMP_FLIGHT, progress);
    set_grains(scene);
    gl_set_int("stride", scene->schedule.stride);
    gl_set_float("wisps", site->params->wisps);
    gl_set_float("haze", site->params->haze);
    set_grid("speck_grid", &powder->specks);
    set_grid("haze_grid", &powder->haze);
    glDispatchCompute((GLuint)tile_count, (GLuint)powder->copies, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
}

/* A mapping that fails has raised a GL error, which fails the render. */
static void develop(struct powder *powder)
{
    struct sum *cells = map_buffer(powder->sums, sizeof(struct sum) * powder->cell_count);
    uint32_t *carries = map_buffer(powder->carries, sizeof(uint32_t) * (1 + powder->most_carries));
    if (cells && carries) {
        sums_settle(cells, carries + 1, LESSER(carries[0], powder->most_carries));
        sums_to_specks(cells + powder->specks.first_cell, powder->specks.full, &powder->specks.image);
        sums_to_haze(cells + powder->haze.first_cell, powder->haze.full, &powder->haze.image);
    }
    unmap_buffer(powder->sums);
    unmap_buffer(powder->carries);
    gl_texture_write(&powder->specks.texture, powder->specks.image.pixels);
    gl_texture_write(&powder->haze.texture, powder->haze.image.pixels);
}

enum { BAND_HEIGHT = 16, BLOCK_CELLS = 8 };

static bool is_clear(const struct image *image, int from, int to, int y)
{
    static const uint8_t clear[BLOCK_CELLS * 4];
    return memcmp(image_at(image, from, y), clear, 4 * (size_t)(to - from)) == 0;
}

/* Widens `run` to hold all that the layer puts in the band of the canvas that starts at `top`. */
static void widen_to_layer(const struct powder_layer *layer, int top, struct pixel_run *run)
{
    const struct image *image = &layer->image;
    int side = layer->cell_side, spill = 2 * layer->margin; /* the margin, and as far again for the filter */
    int left = image->width, right = 0;
    for (int y = top / side; y <= LESSER((top + BAND_HEIGHT - 1) / side + spill, image->height - 1); y++) {
        for (int x = 0; x < left; x += BLOCK_CELLS)
            if (!is_clear(image, x, LESSER(x + BLOCK_CELLS, image->width), y))
                left = x;
        for (int x = image->width; x > GREATER(left, right); x -= BLOCK_CELLS)
            if (!is_clear(image, GREATER(x - BLOCK_CELLS, 0), x, y))
                right = x;
    }
    if (left < right)
        *run =
            (struct pixel_run){ LESSER(run->left, (left - spill) * side), GREATER(run->right, right * side) };
}

static void composite(const struct powder *powder, struct scene *scene)
{
    const struct stage *stage = scene->site.stage;
    for (int top = 0; top < stage->height; top += BAND_HEIGHT) {
        struct pixel_run run = { stage->width, 0 };
        widen_to_layer(&powder->specks, top, &run);
        widen_to_layer(&powder->haze, top, &run);
        run = (struct pixel_run){ GREATER(run.left, 0), LESSER(run.right, stage->width) };
        if (run.left < run.right)
            scene_add_rect(scene, (struct rect){ run.left, top, run.right - run.left,
                                                 LESSER(BAND_HEIGHT, stage->height - top) });
    }
    gl_use_program(stage->gl, "disintegrate/rects.vert", "disintegrate/powder.frag");
    gl_texture_bind(&powder->specks.texture, SCENE_FREE_UNIT);
    gl_texture_bind(&powder->haze.texture, SCENE_FREE_UNIT + 1);
    gl_set_int("specks", SCENE_FREE_UNIT);
    gl_set_int("haze", SCENE_FREE_UNIT + 1);
    gl_set_vec2("canvas_size", stage->width, stage->height);
    gl_set_vec2("cells_per_pixel", 1.0F / powder->specks.cell_side, 1.0F / powder->haze.cell_side);
    scene_blend_over();
    scene_draw_rects(scene);
}

void powder_draw(struct powder *powder, struct scene *scene, float progress)
{
    int tile_count = list_busy_tiles(scene, progress, powder->busy_tiles);
    if (tile_count == 0)
        return;
    splat(powder, scene, progress, tile_count);
    develop(powder);
    composite(powder, scene);
}
