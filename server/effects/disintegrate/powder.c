#include "effects/disintegrate/powder.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/flight.h"

#include <math.h>
#include <string.h>

enum { SUMS_BINDING, CARRIES_BINDING, PLACES_BINDING };

/* In the look that all sizes aim at, the picture is this many particles high. */
enum { PARTICLES_PER_HEIGHT = 512 };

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
    float copies = fminf(PARTICLE_BUDGET / pixels, powf(PARTICLES_PER_HEIGHT / scene->site.unit, 2));
    return schedule->stride > 1 ? 1 : (int)CLAMP(copies, 1, MOST_COPIES);
}

/* Along one side. */
static float particles_per_pixel(const struct powder *powder, const struct scene *scene)
{
    return sqrtf(powder->copies) / scene->schedule.stride;
}

/* How many particles high the picture is, as a share of what the look aims at. */
static float fineness(const struct powder *powder, const struct scene *scene)
{
    return scene->site.unit * particles_per_pixel(powder, scene) / PARTICLES_PER_HEIGHT;
}

/* Specks much finer than a pixel would only be noise, so if there is a haze they join it. */
static float haze_share_for(float haze, int copies)
{
    const float SPECKS_PER_PIXEL = 3;
    float too_fine = fmaxf(1 - SPECKS_PER_PIXEL / copies, 0) * fminf(2 * haze, 1);
    return chance_blend(haze, 1, too_fine);
}

/* In a haze specks are translucent, coarse ones the most, or they would look like pepper. */
static void set_strengths(struct powder *powder, const struct scene *scene)
{
    const float FAINTNESS = 0.82F, LEAST_FINENESS = 0.4F;
    const float SHOWING = 0.6F; /* the rest of a speck lies over haze, and adds nothing when it joins it */
    const struct disintegrate *params = scene->site.params;
    float speck_strength = 1 - params->haze * FAINTNESS;
    float haze_strength = params->density * (1 + (1 - params->haze) * FAINTNESS);
    if (powder->haze_share > 0)
        haze_strength =
            chance_blend(SHOWING * speck_strength, haze_strength, params->haze / powder->haze_share);
    speck_strength *= chance_blend(1, CLAMP(fineness(powder, scene), LEAST_FINENESS, 1), params->haze);
    float per_side = particles_per_pixel(powder, scene);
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
    enum { ENOUGH_COPIES = 3, SIDE = 2 /* particles */ };
    return copies >= ENOUGH_COPIES ? 1 : SIDE * scene->schedule.stride;
}

/*
 * The blur takes in about as many particles at any size. For wisps it is long with the wind and narrow across
 * it, and it grows on a large picture, where its streaks would otherwise show as hatching.
 */
static struct sums_blur haze_blur(const struct powder *powder, const struct scene *scene)
{
    const float DEVIATION = 1.3F /* particles of haze */, LEAST_HAZE = 0.5F;
    const float WISP_STRETCH = 1.6F, MOST_GROWTH = 1.5F;
    float wisps = scene->site.params->wisps, per_pixel = particles_per_pixel(powder, scene);
    float growth = CLAMP(fineness(powder, scene), 1, MOST_GROWTH);
    float per_cell = per_pixel * powder->haze.cell_side * sqrtf(fmaxf(scene->site.params->haze, LEAST_HAZE));
    float deviation = DEVIATION * chance_blend(1, growth, wisps) / per_cell;
    float stretch = 1 + WISP_STRETCH * wisps, across = deviation / cbrtf(stretch);
    return sums_blur_new(scene->site.downwind, across * stretch, across, powder->haze.image.width);
}

/* The sums hold the specks and then the haze, which has empty cells before and after it for the blur. */
static void lay_layers(struct powder *powder, const struct scene *scene)
{
    const struct stage *stage = scene->site.stage;
    powder->specks = layer_new(stage, scene->schedule.stride, 0, GL_NEAREST);
    powder->haze = layer_new(stage, haze_cell_side(scene, powder->copies), SUMS_BLUR_REACH, GL_LINEAR);
    size_t spare_cells = SUMS_BLUR_REACH * ((size_t)powder->haze.image.width + 1);
    powder->haze.first_cell = layer_end(&powder->specks) + spare_cells;
    powder->cell_count = layer_end(&powder->haze) + spare_cells;
}

static void make_buffers(struct powder *powder, const struct scene *scene)
{
    enum { ADDS_PER_CARRY = 64 }; /* each of four sums takes at least 256 adds to fill */
    struct arena *arena = scene->site.stage->arena;
    size_t room = roster_room(&powder->roster);
    powder->most_carries = room * (size_t)powder->copies / ADDS_PER_CARRY;
    powder->sums =
        gl_buffer_new(arena, GL_SHADER_STORAGE_BUFFER, sizeof(struct sum) * powder->cell_count, NULL);
    powder->carries =
        gl_buffer_new(arena, GL_SHADER_STORAGE_BUFFER, sizeof(uint32_t) * (1 + powder->most_carries), NULL);
    powder->places = gl_buffer_new(arena, GL_SHADER_STORAGE_BUFFER, sizeof(uint32_t) * room, NULL);
}

struct powder powder_new(const struct scene *scene)
{
    struct powder powder = { .copies = copies_for(scene),
                             .roster = roster_new(&scene->site, &scene->schedule) };
    powder.haze_share = haze_share_for(scene->site.params->haze, powder.copies);
    lay_layers(&powder, scene);
    set_strengths(&powder, scene);
    powder.blur = haze_blur(&powder, scene);
    make_buffers(&powder, scene);
    return powder;
}

/* Returns the number of work groups. */
static int list_places(const struct powder *powder, float progress)
{
    uint32_t *list = map_buffer(powder->places, sizeof *list * roster_room(&powder->roster));
    int groups = list ? roster_list(&powder->roster, progress, list) : 0;
    unmap_buffer(powder->places);
    return groups;
}

static void set_grid(const char *name, const struct powder_layer *layer)
{
    gl_set_vec3(name, 1.0F / layer->cell_side, layer->image.width,
                layer->first_cell + (size_t)layer->margin * ((size_t)layer->image.width + 1));
}

/* The pixels of one square share their random numbers; in powder each particle has its own. */
static void set_grains(const struct scene *scene, int copies)
{
    const struct site *site = &scene->site;
    float pitch = scene->schedule.stride;
    bool squares = site->params->shape == SHAPE_SQUARE;
    struct xy origin = squares ? site->grain_origin : (struct xy){ site->visible.x, site->visible.y };
    struct xy size = squares ? site->grain_size : (struct xy){ pitch, pitch };
    gl_set_int("grains_per_copy", squares ? 0 : site->visible.height);
    gl_set_float("lot_per_copy", squares ? 0 : 1.0F / copies);
    gl_set_vec2("grain_origin", origin.x, origin.y);
    gl_set_vec2("grains_per_pixel", 1 / size.x, 1 / size.y);
}

/* llvmpipe runs both sides of a branch, so unused motions are left out when the program is compiled. */
static const char *fastest_splat(const struct disintegrate *params)
{
    return flight_is_plain(params) ? "disintegrate/splat_plain.comp" : "disintegrate/splat.comp";
}

static void splat(const struct powder *powder, const struct scene *scene, float progress, int groups)
{
    const struct site *site = &scene->site;
    clear_buffer(powder->sums, sizeof(struct sum) * powder->cell_count);
    clear_buffer(powder->carries, sizeof(uint32_t));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SUMS_BINDING, powder->sums);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, CARRIES_BINDING, powder->carries);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, PLACES_BINDING, powder->places);

    gl_use_compute(site->stage->gl, fastest_splat(site->params));
    flight_set_uniforms(scene, RAMP_FLIGHT, progress);
    set_grains(scene, powder->copies);
    gl_set_int("stride", scene->schedule.stride);
    gl_set_float("wisps", site->params->wisps);
    gl_set_float("haze", powder->haze_share);
    set_grid("speck_grid", &powder->specks);
    set_grid("haze_grid", &powder->haze);
    glDispatchCompute((GLuint)groups, (GLuint)powder->copies, 1);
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
        sums_to_haze(cells + powder->haze.first_cell, &powder->blur, powder->haze.full, &powder->haze.image);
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
    int side = layer->cell_side, margin = layer->margin, spill = margin > 0; /* of the linear filter */
    int left = image->width, right = 0;
    int last = LESSER((top + BAND_HEIGHT - 1) / side + margin + spill, image->height - 1);
    for (int y = top / side + margin - spill; y <= last; y++) {
        for (int x = 0; x < left; x += BLOCK_CELLS)
            if (!is_clear(image, x, LESSER(x + BLOCK_CELLS, image->width), y))
                left = x;
        for (int x = image->width; x > GREATER(left, right); x -= BLOCK_CELLS)
            if (!is_clear(image, GREATER(x - BLOCK_CELLS, 0), x, y))
                right = x;
    }
    if (left < right)
        *run = (struct pixel_run){ LESSER(run->left, (left - margin - spill) * side),
                                   GREATER(run->right, (right - margin + spill) * side) };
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
    gl_set_float("haze_margin", powder->haze.margin);
    scene_blend_over();
    scene_draw_rects(scene);
}

void powder_draw(struct powder *powder, struct scene *scene, float progress)
{
    int groups = list_places(powder, progress);
    if (groups == 0)
        return;
    splat(powder, scene, progress, groups);
    develop(powder);
    composite(powder, scene);
}
