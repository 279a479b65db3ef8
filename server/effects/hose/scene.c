#include "effects/hose/scene.h"

#include <math.h>

enum { EVEN_MOMENTS = 33, DETAIL_MOMENT_STRIDE = 4 };

/* Pixels that the mesh may stray from the true surface, along the tube and round it. */
static const float BEND_TOLERANCE = 0.25f, SIDE_TOLERANCE = 0.25f;
static const float NEON_BEND_TOLERANCE = 0.1f; /* a thin bright line shows every facet */

/* A tube this many radii long shows little of its cross-section, and may stray twice as far round it. */
static const float SLENDER_RADII = 500;

/* No segment is longer than this many radii, or pixels if that is more, so that shadows have vertices. */
static const float LONGEST_SEGMENT_RADII = 2, LONGEST_SEGMENT_PIXELS = 12;

/* Detail is given up to stay within this many vertices in the scene. */
enum { MOST_VERTICES = 600000, MOST_COARSENINGS = 6, LEAST_SIDES = 4, LEAST_EXPORTED_SIDES = 16 };
enum { RINGS_PER_RIB = 6 };

/* A curve doubles back once it is longer than its diagonal by this share. */
static const float LEAST_DOUBLING = 0.05f;
static const float NEON_THINNING = 0.3f;

/* A growing strand reaches its full radius when it is this many radii long. */
static const float SWELL_RADII = 5;

static void add_moment(struct scene *scene, float progress)
{
    for (int i = 0; i < scene->moment_count; i++)
        if (scene->moments[i] == progress)
            return;
    if (scene->moment_count < MOST_MOMENTS)
        scene->moments[scene->moment_count++] = progress;
}

/* Values peak at their keys, so those count as well as even steps. */
static void choose_moments(struct scene *scene)
{
    bool moves = scene->keyframes->tracks || scene->params->motion == MOTION_TURN;
    for (int i = 0; i < (moves ? EVEN_MOMENTS : 1); i++)
        add_moment(scene, (float)i / (EVEN_MOMENTS - 1));
    for (const struct track *track = scene->keyframes->tracks; track; track = track->next)
        for (int i = 0; i < track->key_count; i++)
            add_moment(scene, track->keys[i].progress);
}

static mat4s placement_of(const struct hose *hose)
{
    mat4s placement = glms_translate_make(vector_of(hose->position));
    placement = glms_rotate_y(placement, glm_rad(hose->rotation.y));
    placement = glms_rotate_x(placement, glm_rad(hose->rotation.x));
    return glms_rotate_z(placement, glm_rad(hose->rotation.z));
}

void hose_scene_pose(struct scene *scene, float progress)
{
    keyframes_seek(scene->keyframes, progress);
    for (struct scene_hose *hose = scene->hoses; hose < scene->hoses + scene->hose_count; hose++) {
        const struct hose *params = hose->params;
        if (scene->keyframes->tracks && params->curve.schema->keyframed)
            spine_trace(&hose->spine, &params->curve);
        hose->radius = isnan(params->radius) ? hose->natural_radius : params->radius;
        hose->grown =
            scene->params->motion == MOTION_GROW && progress < 1 ? progress * hose->spine.length : INFINITY;
        hose->placement = placement_of(params);
    }
}

static vec3s extent_of(const struct spine *spine)
{
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (int i = 0; i < spine_node_count(spine); i++) {
        low = glms_vec3_minv(low, spine_nodes(spine)[i].position);
        high = glms_vec3_maxv(high, spine_nodes(spine)[i].position);
    }
    return glms_vec3_sub(high, low);
}

/* About how far apart the strokes lie: the area that they share, over the length that doubles back. */
static float stroke_spacing(vec3s extent, float length)
{
    float area = extent.x * extent.y + extent.y * extent.z + extent.z * extent.x;
    float excess = length - glms_vec3_norm(extent);
    return excess > LEAST_DOUBLING * length ? area / excess : INFINITY;
}

/* The more a curve crowds itself, the thinner its tube must be. */
static float fitting_radius(const struct scene_hose *hose)
{
    const float size_share = 0.05f, crowded_share = 0.11f, spacing_share = 0.14f, least_share = 0.002f;
    const struct curve_type *type = curve_type_of(&hose->params->curve);
    vec3s extent = extent_of(&hose->spine);
    float size = glms_vec3_norm(extent), length = hose->spine.length;
    float thinning = hose->params->material == MATERIAL_NEON ? NEON_THINNING : 1;
    if (type->fitting_radius)
        return fmaxf(thinning * type->fitting_radius(hose->params->curve.fields), size * least_share / 4);
    float roomy = size * fminf(size_share, crowded_share * size / length);
    float legible = fmaxf(spacing_share * stroke_spacing(extent, length), roomy / 2);
    return fmaxf(fminf(thinning * roomy, legible), size * least_share);
}

/* Sums over the curves' points, weighted by length, about the first of them. */
struct point_sums {
    vec3s origin;
    double weight, first[3], second[3][3];
};

static void weigh_point(struct point_sums *sums, vec3s point, double weight)
{
    if (sums->weight == 0)
        sums->origin = point;
    vec3s offset = glms_vec3_sub(point, sums->origin);
    sums->weight += weight;
    for (int i = 0; i < 3; i++) {
        sums->first[i] += weight * offset.raw[i];
        for (int j = 0; j < 3; j++)
            sums->second[i][j] += weight * offset.raw[i] * offset.raw[j];
    }
}

/* Returns the least y. */
static float survey_points(struct scene *scene, const struct scene_hose *hose, struct point_sums *sums)
{
    float lowest = INFINITY;
    vec3s before = GLMS_VEC3_ZERO;
    for (int i = 0; i < spine_node_count(&hose->spine); i++) {
        const struct node *node = &spine_nodes(&hose->spine)[i];
        vec3s point = glms_mat4_mulv3(hose->placement, node->position, 1);
        scene->low = glms_vec3_minv(scene->low, point);
        scene->high = glms_vec3_maxv(scene->high, point);
        lowest = LESSER(lowest, point.y);
        if (node->distance > 0) {
            weigh_point(sums, before, node->distance - node[-1].distance);
            weigh_point(sums, point, node->distance - node[-1].distance);
        }
        before = point;
    }
    return lowest;
}

static mat3s covariance(const struct point_sums *sums, double unit)
{
    mat3s scatter = GLMS_MAT3_ZERO_INIT;
    for (int i = 0; i < 3 && sums->weight > 0; i++)
        for (int j = 0; j < 3; j++)
            scatter.raw[i][j] = (sums->second[i][j] - sums->first[i] * sums->first[j] / sums->weight) /
                                (sums->weight * unit * unit);
    return scatter;
}

/* The thinnest radius called for while the curve is near its full length, since it may start from a point. */
static float natural_radius(const float *radii, const float *lengths, int count, float longest)
{
    const float near_full = 0.7f;
    float radius = INFINITY;
    for (int i = 0; i < count; i++)
        radius = lengths[i] >= near_full * longest ? fminf(radius, radii[i]) : radius;
    return radius;
}

/* One hose at each moment. */
struct history {
    float radii[MOST_MOMENTS], lengths[MOST_MOMENTS], lowest[MOST_MOMENTS];
};

static void conclude(struct scene *scene, struct scene_hose *hose, const struct history *history, int count)
{
    hose->natural_radius = natural_radius(history->radii, history->lengths, count, hose->longest);
    if (isnan(hose->params->radius))
        hose->thickest = hose->natural_radius;
    float reach = hose->thickest * ends_reach(hose->params->ends);
    scene->reach = fmaxf(scene->reach, reach);
    for (int i = 0; i < count; i++)
        scene->floor = fminf(scene->floor, history->lowest[i] - reach);
}

static void survey(struct scene *scene)
{
    struct point_sums sums = { 0 };
    struct history histories[MOST_HOSES] = { 0 };
    int count = scene->keyframes->tracks ? scene->moment_count : 1;
    for (int moment = 0; moment < count; moment++) {
        hose_scene_pose(scene, scene->moments[moment]);
        for (int i = 0; i < scene->hose_count; i++) {
            struct scene_hose *hose = &scene->hoses[i];
            histories[i].radii[moment] = hose->spine.length > 0 ? fitting_radius(hose) : INFINITY;
            histories[i].lengths[moment] = hose->spine.length;
            histories[i].lowest[moment] = survey_points(scene, hose, &sums);
            hose->longest = fmaxf(hose->longest, hose->spine.length);
            hose->thickest = fmaxf(hose->thickest, hose->params->radius);
            scene->rotated |= !glms_vec3_eq(vector_of(hose->params->rotation), 0);
        }
    }
    for (int i = 0; i < scene->hose_count; i++)
        conclude(scene, &scene->hoses[i], &histories[i], count);
    scene->scatter = covariance(&sums, fmaxf(glms_vec3_distance(scene->low, scene->high), FLT_MIN));
}

static void note_translucent_colors(const struct hose_params *params, struct adjustments *adjustments)
{
    for (int i = 0; i < hose_count(params); i++)
        if (hose_at(params, i)->color.a < 1 || hose_at(params, i)->second_color.a < 1)
            adjustments_add(adjustments, "effect.color=opaque (a tube cannot be translucent)");
}

void hose_scene_open(struct scene *scene, const struct hose_params *params, const struct stage *stage)
{
    *scene = (struct scene){ .params = params,
                             .keyframes = stage->keyframes,
                             .hose_count = hose_count(params),
                             .low = glms_vec3_broadcast(INFINITY),
                             .high = glms_vec3_broadcast(-INFINITY),
                             .floor = INFINITY };
    for (int i = 0; i < scene->hose_count; i++) {
        scene->hoses[i] =
            (struct scene_hose){ .params = hose_at(params, i), .spine = spine_new(stage->arena) };
        spine_trace(&scene->hoses[i].spine, &hose_at(params, i)->curve);
    }
    choose_moments(scene);
    survey(scene);
    note_translucent_colors(params, stage->adjustments);
}

/* An even number, so that a column can lie on each silhouette. */
static int sides_for(const struct scene_hose *hose, float pixel, bool for_export)
{
    float tolerance =
        SIDE_TOLERANCE * pixel * (1 + fminf(hose->longest / (SLENDER_RADII * hose->thickest), 1));
    float wanted = GLM_PIf * sqrtf(hose->thickest / (2 * tolerance));
    int sides = 2 * (int)ceilf(fminf(wanted, MOST_SIDES) / 2);
    return for_export ? CLAMP(2 * sides, LEAST_EXPORTED_SIDES, MOST_SIDES) : GREATER(sides, LEAST_SIDES);
}

static void set_style(struct scene_hose *hose, float pixel, bool for_export)
{
    const struct hose *params = hose->params;
    hose->sides = params->sides ? params->sides : sides_for(hose, pixel, for_export);
    hose->style = (struct tube_style){
        .radius = hose->thickest,
        .ends = params->ends,
        .for_export = for_export,
        .tolerance = (params->material == MATERIAL_NEON ? NEON_BEND_TOLERANCE : BEND_TOLERANCE) * pixel,
        .most_step = fmaxf(LONGEST_SEGMENT_RADII * hose->thickest, LONGEST_SEGMENT_PIXELS * pixel),
    };
    if (!isnan(params->segment_length)) {
        /* The request's check measured roughly and at few moments; this bounds whatever it missed. */
        hose->style.step = fmaxf(params->segment_length, hose->longest / (2 * MOST_EVEN_SEGMENTS));
    } else if (for_export && params->material == MATERIAL_RUBBER) {
        hose->style.rib_length = fmaxf(RIB_LENGTH * hose->thickest, RINGS_PER_RIB * pixel / 4);
        hose->style.step = hose->style.rib_length / RINGS_PER_RIB;
    }
}

/* At the moment last posed, if it is no fewer than those seen before. */
static double count_vertices(struct scene_hose *hose)
{
    struct end_shape end;
    ends_shape(hose->style.ends, hose->style.for_export, hose->style.tolerance / hose->thickest, &end);
    double rings = 0;
    for (int i = 0; i < hose->spine.strand_count; i++) {
        int segments = tube_segments(&hose->spine.strands[i], &hose->style);
        hose->steady_segments = GREATER(hose->steady_segments, segments);
        rings += segments + 1 + 2 * end.point_count;
    }
    return rings * (hose->sides + 1);
}

static double try_detail(struct scene *scene, float pixel, bool for_export)
{
    for (int i = 0; i < scene->hose_count; i++) {
        set_style(&scene->hoses[i], pixel, for_export);
        scene->hoses[i].steady_segments = 0;
    }
    double most = 0;
    int moment_count = scene->keyframes->tracks ? EVEN_MOMENTS : 1;
    for (int moment = 0; moment < moment_count; moment += DETAIL_MOMENT_STRIDE) {
        hose_scene_pose(scene, scene->moments[moment]);
        double vertices = 0;
        for (int i = 0; i < scene->hose_count; i++)
            vertices += count_vertices(&scene->hoses[i]);
        most = fmax(most, vertices);
    }
    return most;
}

void hose_scene_set_detail(struct scene *scene, float pixel, bool for_export)
{
    for (int i = 0; try_detail(scene, pixel, for_export) > MOST_VERTICES && i < MOST_COARSENINGS; i++)
        pixel *= 3;
}

struct growth hose_scene_growth(const struct scene *scene, const struct scene_hose *hose,
                                const struct strand *strand)
{
    float length = CLAMP(hose->grown - strand->start, 0, strand->length);
    if (scene->params->motion != MOTION_GROW)
        return (struct growth){ length, hose->radius };
    float lack = 1 - fminf(length / fminf(SWELL_RADII * hose->radius, strand->length), 1);
    return (struct growth){ length, hose->radius * (1 - lack * lack) };
}

/* One count serves the whole animation, so that rings slide instead of jumping. */
static int segments_of(const struct scene_hose *hose, const struct strand *strand)
{
    int wanted = tube_segments(strand, &hose->style);
    if (hose->spine.strand_count > 1)
        return wanted;
    if (hose->style.step > 0)
        return tube_segments(&(struct strand){ .length = hose->longest }, &hose->style);
    return CLAMP(wanted, hose->steady_segments, 4 * GREATER(hose->steady_segments, MOST_SIDES));
}

void hose_scene_add_rings(const struct scene *scene, const struct scene_hose *hose,
                          const struct strand *strand, struct buffer *rings)
{
    struct growth growth = hose_scene_growth(scene, hose, strand);
    struct tube_style style = hose->style;
    style.radius = growth.radius;
    if (growth.radius > 0)
        tube_add_rings(strand, &style, segments_of(hose, strand), growth.length, rings);
}
