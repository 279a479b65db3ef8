#include "effects/hose/backdrop.h"

#include "effects/blend.h"
#include "effects/hose/look.h"

#include <math.h>
#include <string.h>

/* Cells along the canvas's longer side, whatever its size. Rows are worked on in whole vectors. */
enum { CELLS = 128, VECTOR = 8, PLANE_SIZE = CELLS * CELLS };

enum plane { PLANE_RED, PLANE_GREEN, PLANE_BLUE, PLANE_SHADE, PLANE_COUNT };

enum { MOST_SAMPLES = 20000, MOST_LOBES = 3 };

static const float DARKEST_SHADOW = 0.76f, BRIGHTEST_GLOW = 0.92f;

/* The share of the shorter side over which the layer fades out, so that it never ends in a cut. */
static const float FADE_SHARE = 0.1f;

/* One soft copy of the tube. Lengths are in view units. */
struct lobe {
    float strength;
    float radii, base, spread; /* its deviation: per tube radius, fixed, and per unit of height */
    float fade;                /* how fast it weakens with height, or a glow with crowding */
    vec2s lean; /* how far it moves right and towards the viewer, or down, per unit of height */
};

/* Where the tube nearly touches, and what the key light casts. */
static const struct lobe ground_lobes[] = {
    { 1.0f, 0.1f, 0, 0.5f, 4.5f, { { 0, 0 } } },
    { 0.42f, 0.5f, 0, 0.2f, 2.2f, { { 0.25f, -0.2f } } },
};
static const struct lobe wall_lobes[] = {
    { 0.22f, 0.40f, 0.015f, 0.8f, 0, { { 0.2f, 0.4f } } },
    { 0.36f, 0.35f, 0, 0.22f, 0, { { 0.45f, 0.8f } } },
};
static const struct lobe glow_lobes[] = {
    { 1.9f, 1.4f, 0.004f, 0, 0.7f, { { 0, 0 } } },
    { 1.5f, 2, 0.035f, 0, 1.8f, { { 0, 0 } } },
    { 1.3f, 1, 0.13f, 0, 2.4f, { { 0, 0 } } },
};

/* A bell on the grid. While samples gather into it, every member is a sum weighted by mass. */
struct blot {
    float mass;
    vec2s centre, deviation;
    vec3s color;
    float length; /* of tube gathered, in cells; not weighted */
};

struct painter {
    struct backdrop_layer *layer;
    const struct view *view;
    const struct lobe *lobes;
    int lobe_count;
    bool glows;
    float strength;
    float crowding; /* dims the glow, the wider lobes most, so that it never floods the picture */
    struct blot blots[MOST_LOBES];
};

/* (1 - x^2)^3 over three deviations each way, of unit area. */
static inline float bell(float offset, float inverse_reach)
{
    float x = offset * inverse_reach, inside = GREATER(1 - x * x, 0);
    return inside * inside * inside * inverse_reach * (35.0f / 32);
}

VECTORISED static void splat(float *plane, int rows, vec2s centre, vec2s deviation, float mass)
{
    vec2s reach = glms_vec2_scale(deviation, 3);
    int left = (int)CLAMP(centre.x - reach.x, 0, CELLS) / VECTOR * VECTOR;
    int right = ((int)CLAMP(centre.x + reach.x + 1, 0, CELLS) + VECTOR - 1) / VECTOR * VECTOR;
    int top = (int)CLAMP(centre.y - reach.y, 0, rows), bottom = (int)CLAMP(centre.y + reach.y + 1, 0, rows);
    float across[CELLS];
    for (int x = left; x < right; x++)
        across[x] = mass * bell(x + 0.5f - centre.x, 1 / reach.x);
    for (int y = top; y < bottom; y++) {
        float down = bell(y + 0.5f - centre.y, 1 / reach.y);
        for (int x = left; x < right; x++)
            plane[y * CELLS + x] += down * across[x];
    }
}

static void flush_blot(const struct painter *painter, struct blot *blot)
{
    const float least_deviation = 0.7f;
    if (blot->mass > FLT_MIN) {
        vec2s centre = glms_vec2_divs(blot->centre, blot->mass), deviation;
        for (int axis = 0; axis < 2; axis++)
            deviation.raw[axis] = fmaxf(blot->deviation.raw[axis] / blot->mass, least_deviation);
        float *planes = painter->layer->planes;
        int rows = painter->layer->haze.image.height;
        for (size_t i = PLANE_RED; i <= PLANE_BLUE && painter->glows; i++)
            splat(planes + i * PLANE_SIZE, rows, centre, deviation, blot->color.raw[i]);
        if (!painter->glows)
            splat(planes + (size_t)PLANE_SHADE * PLANE_SIZE, rows, centre, deviation, blot->mass);
    }
    *blot = (struct blot){ 0 };
}

/* A short piece of tube, in view space. */
struct sample {
    vec3s position, color;
    float radius, length;
};

/* Where a lobe of the sample lands. `squash` is how much the plane is foreshortened there. */
static vec3s landing_place(const struct painter *painter, const struct lobe *lobe, vec3s position,
                           float height, float *squash)
{
    *squash = 1;
    if (painter->glows)
        return position;
    vec3s normal = painter->view->plane_normal, nearer = glms_vec3_cross(GLMS_XUP, normal);
    vec3s place = vector_advance(position, normal, -height);
    place = vector_advance(place, nearer, height * lobe->lean.y);
    place.x += height * lobe->lean.x;
    *squash = fmaxf(glms_vec3_dot(view_to_eye(place), normal), 0);
    return place;
}

/* Samples gather until they span about a deviation, so that a wide lobe needs few splats. */
static void add_sample(struct painter *painter, const struct sample *sample)
{
    const struct view *view = painter->view;
    float height = glms_vec3_dot(sample->position, view->plane_normal) - view->plane_offset;
    height = GREATER(height, 0);
    for (int i = 0; i < painter->lobe_count; i++) {
        const struct lobe *lobe = &painter->lobes[i];
        struct blot *blot = &painter->blots[i];
        float squash;
        vec3s place = landing_place(painter, lobe, sample->position, height, &squash);
        float cells = view_magnification(view, place) / painter->layer->haze.cell;
        float deviation = cells * (lobe->radii * sample->radius + lobe->base + lobe->spread * height);
        float mass = painter->strength * lobe->strength * 2 * sample->radius * sample->length * cells *
                     cells * squash * expf(-lobe->fade * (painter->glows ? painter->crowding : height));
        blot->mass += mass;
        blot->centre =
            glms_vec2_muladds(view_project(view, place), mass / painter->layer->haze.cell, blot->centre);
        blot->deviation = glms_vec2_muladds((vec2s){ { 1, squash } }, mass * deviation, blot->deviation);
        blot->color = vector_advance(blot->color, sample->color, mass);
        blot->length += sample->length * cells;
        if (blot->length > 0.6f * deviation)
            flush_blot(painter, blot);
    }
}

static void paint_strand(struct painter *painter, const struct scene_hose *hose, const struct strand *strand,
                         struct growth growth, const struct look *look, float step)
{
    const struct view *view = painter->view;
    mat4s to_view = glms_mat4_mul(view->from_world, hose->placement);
    for (int i = 0; i * step < growth.length; i++) {
        float length = fminf(step, growth.length - i * step), distance = i * step + length / 2;
        struct sample sample = { .position = glms_mat4_mulv3(to_view, spine_at(strand, distance).position, 1),
                                 .radius = growth.radius * view->scale,
                                 .length = length * view->scale };
        if (painter->glows)
            sample.color = hose_look_color_at(look, (strand->start + distance) / hose->spine.length);
        add_sample(painter, &sample);
    }
    for (int i = 0; i < painter->lobe_count; i++)
        flush_blot(painter, &painter->blots[i]);
}

/* 0 for sparse lettering, rising towards 1 as the neon covers more of the scene. */
static float neon_crowding(const struct scene *scene, const struct view *view)
{
    const float sparse_area = 0.35f;
    float area = 0;
    for (const struct scene_hose *hose = scene->hoses; hose < scene->hoses + scene->hose_count; hose++)
        if (hose->params->material == MATERIAL_NEON)
            area += 2 * hose->thickest * hose->longest * view->scale * view->scale;
    return 1 - sparse_area / fmaxf(area, sparse_area);
}

static void paint_hose(struct backdrop_layer *layer, const struct scene *scene, const struct scene_hose *hose,
                       const struct view *view, float progress)
{
    struct painter painter = { layer, view, ground_lobes, COUNT_OF(ground_lobes),
                               .strength = scene->params->shadow };
    if (hose->params->material == MATERIAL_NEON)
        painter = (struct painter){ layer,
                                    view,
                                    glow_lobes,
                                    COUNT_OF(glow_lobes),
                                    .glows = true,
                                    .strength = scene->params->glow,
                                    .crowding = neon_crowding(scene, view) };
    else if (view->on_wall)
        painter.lobes = wall_lobes;
    float cell = layer->haze.cell * EYE_DISTANCE / (view->focal * view->scale);
    float step = fmaxf(fmaxf(0.7f * hose->thickest, cell), hose->longest / MOST_SAMPLES);
    struct look look = hose_look_of(scene, hose, progress);
    for (int i = 0; i < hose->spine.strand_count && painter.strength > 0; i++) {
        const struct strand *strand = &hose->spine.strands[i];
        paint_strand(&painter, hose, strand, hose_scene_growth(scene, hose, strand), &look, step);
    }
}

static inline float edge_fade(int index, int count, float width)
{
    float inside = CLAMP(LESSER(index, count - 1 - index) / width, 0, 1);
    return inside * inside * (3 - 2 * inside);
}

/* The glow keeps its hue and is as opaque as it is bright: it adds light to black, and tints white. */
VECTORISED static void resolve_row(const float *restrict planes, int width, float fade_width, float row_fade,
                                   uint32_t *restrict pixels)
{
    for (int x = 0; x < width; x++) {
        float red = planes[PLANE_RED * PLANE_SIZE + x], green = planes[PLANE_GREEN * PLANE_SIZE + x];
        float blue = planes[PLANE_BLUE * PLANE_SIZE + x], depth = planes[PLANE_SHADE * PLANE_SIZE + x];
        float fade = row_fade * edge_fade(x, width, fade_width), light = GREATER(red, GREATER(green, blue));
        float gain = fade * BRIGHTEST_GLOW / (light + 0.75f), glow = light * gain;
        float shade = fade * DARKEST_SHADOW * (1 - glow) * (1 - 1 / (1 + depth * (1 + depth / 2)));
        pixels[x] = blend_level(red * gain) | blend_level(green * gain) << 8 |
                    blend_level(blue * gain) << 16 | blend_level(glow + shade) << 24;
    }
}

static void resolve(struct backdrop_layer *layer)
{
    const struct image *image = &layer->haze.image;
    float fade_width = FADE_SHARE * LESSER(image->width, image->height);
    for (int y = 0; y < image->height; y++)
        resolve_row(layer->planes + (size_t)y * CELLS, image->width, fade_width,
                    edge_fade(y, image->height, fade_width), (uint32_t *)image_at(image, 0, y));
}

void hose_backdrop_open(struct backdrop_layer *layer, const struct stage *stage)
{
    layer->haze.cell = (float)GREATER(stage->width, stage->height) / CELLS;
    layer->haze.image.width = CLAMP((int)lroundf(stage->width / layer->haze.cell), 1, CELLS);
    layer->haze.image.height = CLAMP((int)lroundf(stage->height / layer->haze.cell), 1, CELLS);
    layer->haze.image.pixels = arena_alloc(stage->arena, image_size(&layer->haze.image));
    layer->planes = ARENA_ARRAY(stage->arena, float, PLANE_COUNT *PLANE_SIZE);
}

void hose_backdrop_paint(struct backdrop_layer *layer, const struct scene *scene, const struct view *view,
                         float progress)
{
    memset(layer->planes, 0, sizeof(float) * PLANE_COUNT * PLANE_SIZE);
    for (int i = 0; i < scene->hose_count; i++)
        paint_hose(layer, scene, &scene->hoses[i], view, progress);
    resolve(layer);
}
