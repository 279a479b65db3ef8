#include "effects/disintegrate/powder.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/flight.h"

#include <math.h>
#include <string.h>

enum { SUMS_BINDING, CARRIES_BINDING, PARTICLES_BINDING };

/* Particles that are listed at a time: few enough to stay in the processor's cache until they are flown. */
enum { BATCH = 32 * ROSTER_GROUP };

/* In the look that all sizes aim at, the picture is this many particles high. */
enum { PARTICLES_PER_HEIGHT = 512 };

/* A thumbnail has too few pixels to make a smooth cloud, so each gives several particles. */
static int copies_for(const struct scene *scene)
{
    const float PARTICLE_BUDGET = 125000;
    const float FIRST_COPIES = 3, LATER_WORTH = 0.6F; /* each further copy shows less */
    float copies = PARTICLE_BUDGET / (scene->schedule.visible_count + 1);
    copies = fminf(copies, chance_blend(FIRST_COPIES, copies, LATER_WORTH));
    copies = fminf(copies, powf(PARTICLES_PER_HEIGHT / scene->site.unit, 2));
    return scene->schedule.stride > 1 ? 1 : (int)CLAMP(copies, 1, ROSTER_MOST_COPIES);
}

/* Along one side. */
static float particles_per_pixel(const struct powder *powder, const struct scene *scene)
{
    return sqrtf(powder->plan.copies) / scene->schedule.stride;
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
    if (powder->plan.haze_share > 0)
        haze_strength =
            chance_blend(SHOWING * speck_strength, haze_strength, params->haze / powder->plan.haze_share);
    speck_strength *= chance_blend(1, CLAMP(fineness(powder, scene), LEAST_FINENESS, 1), params->haze);
    float per_side = particles_per_pixel(powder, scene);
    powder->specks.full = 255 * powf(per_side * powder->specks.side, 2) / speck_strength;
    powder->blur.grid.full = 255 * powf(per_side * powder->blur.grid.side, 2) / haze_strength;
}

/* A cell gathers enough particles to be smooth, and few enough that its sums seldom carry. */
static int haze_cell_side(const struct scene *scene, int copies)
{
    enum { ENOUGH_COPIES = 3, SIDE = 2 /* particles */ };
    return copies >= ENOUGH_COPIES ? 1 : SIDE * scene->schedule.stride;
}

/*
 * The blur takes in about as many particles at any size. For wisps it is long with the wind and narrow across
 * it, and it grows on a large picture, where its streaks would otherwise show as hatching. It also grows in a
 * dense haze, where single particles would show as mottling.
 */
static void aim_blur(struct powder *powder, const struct scene *scene)
{
    const float DEVIATION = 1.3F /* particles of haze */, LEAST_HAZE = 0.5F;
    const float WISP_STRETCH = 1.6F, MOST_GROWTH = 1.5F, USUAL_DENSITY = 1.8F;
    float wisps = scene->site.params->wisps, per_pixel = particles_per_pixel(powder, scene);
    float growth = CLAMP(fineness(powder, scene), 1, MOST_GROWTH);
    float per_cell = per_pixel * powder->blur.grid.side * sqrtf(fmaxf(scene->site.params->haze, LEAST_HAZE));
    float deviation = DEVIATION * chance_blend(1, growth, wisps) / per_cell;
    deviation *= CLAMP(scene->site.params->density / USUAL_DENSITY, 1, MOST_GROWTH);
    float stretch = 1 + WISP_STRETCH * wisps, across = deviation / cbrtf(stretch);
    haze_blur_aim(&powder->blur, scene->site.downwind, across * stretch, across);
}

/* As the buffer Carries in the shader. */
struct carries {
    uint32_t count, padding;
    uint32_t pairs[];
};

struct splat_grid {
    float cells_per_pixel, pitch, corner, padding;
};

/* As struct Splat in the shader, laid out by the rules of std140. */
struct splat {
    struct splat_grid speck_grid, haze_grid;
    float home_unit, padding[3];
};

/* The cells per pixel are rounded down, or a particle at the canvas's edge could land past the grid. */
static struct splat_grid splat_grid(const struct sums_grid *grid)
{
    float nearest = 1.0F / grid->side;
    return (struct splat_grid){ (double)nearest * grid->side > 1 ? nextafterf(nearest, 0) : nearest,
                                grid->pitch, grid->corner, 0 };
}

/* A mapping that fails has raised a GL error, which fails the render. */
static void *map_buffer(GLuint buffer, size_t size, GLbitfield access)
{
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    return glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)size, access);
}

static void unmap_buffer(GLuint buffer)
{
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
}

static size_t sums_size(const struct powder *powder)
{
    return sizeof(struct sum) * (size_t)powder->blur.grid.end;
}

static size_t carries_size(const struct powder *powder)
{
    return sizeof(struct carries) + sizeof(uint32_t[2]) * powder->most_carries;
}

/* OpenGL ES has no call that clears a buffer. */
static GLuint buffer_of_zeros(struct arena *arena, size_t size, size_t zeros)
{
    GLuint buffer = gl_buffer_new(arena, GL_SHADER_STORAGE_BUFFER, size, NULL);
    void *contents = map_buffer(buffer, zeros, GL_MAP_WRITE_BIT);
    if (contents)
        memset(contents, 0, zeros);
    unmap_buffer(buffer);
    return buffer;
}

static void make_buffers(struct powder *powder, const struct scene *scene)
{
    enum { ADDS_PER_CARRY = 64 }; /* each of four sums takes at least 256 adds to fill */
    struct arena *arena = scene->site.stage->arena;
    struct splat splat = { splat_grid(&powder->specks), splat_grid(&powder->blur.grid),
                           .home_unit = 1.0F / (1 << powder->plan.home_bits) };
    powder->most_carries =
        1 + (size_t)scene->schedule.visible_count * (size_t)powder->plan.copies / ADDS_PER_CARRY;
    powder->sums = buffer_of_zeros(arena, sums_size(powder), sums_size(powder));
    powder->carries = buffer_of_zeros(arena, carries_size(powder), sizeof(struct carries));
    powder->particles =
        gl_buffer_new(arena, GL_SHADER_STORAGE_BUFFER, sizeof(struct roster_particle) * BATCH, NULL);
    powder->settings = gl_buffer_new(arena, GL_UNIFORM_BUFFER, sizeof splat, &splat);
}

struct powder powder_new(const struct scene *scene)
{
    const struct stage *stage = scene->site.stage;
    struct powder powder = { .plan.copies = copies_for(scene) };
    powder.plan.haze_share = haze_share_for(scene->site.params->haze, powder.plan.copies);
    powder.plan.home_bits = 15 - ilogb(GREATER(stage->width, stage->height));
    powder.specks = sums_speck_grid(stage->width, stage->height, scene->schedule.stride);
    powder.blur = haze_blur_new(stage, powder.specks.end, haze_cell_side(scene, powder.plan.copies));
    set_strengths(&powder, scene);
    aim_blur(&powder, scene);
    make_buffers(&powder, scene);
    return powder;
}

/* llvmpipe runs both sides of a branch, so unused motions are left out when the program is compiled. */
static void use_splat(const struct powder *powder, const struct scene *scene, float progress)
{
    bool plain = flight_is_plain(scene->site.params);
    gl_use_compute(scene->site.stage->gl,
                   plain ? "disintegrate/splat_plain.comp" : "disintegrate/splat.comp");
    flight_bind(scene, RAMP_FLIGHT, progress);
    glBindBufferBase(GL_UNIFORM_BUFFER, SPLAT_BLOCK, powder->settings);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SUMS_BINDING, powder->sums);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, CARRIES_BINDING, powder->carries);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, PARTICLES_BINDING, powder->particles);
}

/* Returns whether there was anything left to fly. */
static bool splat_batch(const struct powder *powder, struct roster *roster)
{
    struct roster_particle *list =
        map_buffer(powder->particles, sizeof *list * BATCH, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    int count = list ? roster_list(roster, BATCH, list) : 0;
    unmap_buffer(powder->particles);
    glDispatchCompute((GLuint)count / ROSTER_GROUP, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return count > 0;
}

static void settle(const struct powder *powder, struct sum *cells)
{
    struct carries *carries =
        map_buffer(powder->carries, carries_size(powder), GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    if (carries) {
        sums_settle(cells, carries->pairs, 2 * LESSER(carries->count, powder->most_carries));
        carries->count = 0;
    }
    unmap_buffer(powder->carries);
}

struct sum *powder_splat(const struct powder *powder, const struct scene *scene, float progress)
{
    struct roster roster = { &scene->site, &scene->schedule, powder->plan, progress, 0, 0 };
    use_splat(powder, scene, progress);
    if (!splat_batch(powder, &roster))
        return NULL;
    while (splat_batch(powder, &roster))
        continue;
    struct sum *cells = map_buffer(powder->sums, sums_size(powder), GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    if (cells)
        settle(powder, cells);
    return cells;
}

void powder_finish(const struct powder *powder)
{
    unmap_buffer(powder->sums);
}
