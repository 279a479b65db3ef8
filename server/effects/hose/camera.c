#include "effects/hose/camera.h"

#include <math.h>

/* Degrees of pitch for a solid shape, for one lying on the ground, and for a flat one standing on it. */
static const float SOLID_PITCH = 20, LYING_PITCH = 44, STANDING_PITCH = 12;

/* A scene is flat when its depth is below this share of its spread, both as standard deviations. */
static const float FLAT_SHARE = 0.06f, LYING_SHARE = 0.2f;

/* The share of the picture that the tubes may fill, and of their height that is kept below for a shadow. */
static const float FILL = 0.84f, NEON_FILL = 0.77f, SHADOW_ROOM = 0.07f;

/* The wall stands this many times the thickest radius behind the scene's middle. */
static const float WALL_RADII = 1.5f;

/* The axis of least spread, by inverse iteration. A line has many; the bias prefers z, then x. */
static vec3s thinnest_axis(mat3s scatter)
{
    const vec3s bias = { { 2e-4f, 3e-4f, 1e-4f } };
    const int iterations = 24;
    float total = glms_mat3_trace(scatter);
    for (int i = 0; i < 3; i++)
        scatter.raw[i][i] += bias.raw[i] * total;
    mat3s inverse = glms_mat3_inv(scatter);
    vec3s axis = { { 0.1f, 0.13f, 1 } };
    for (int i = 0; i < iterations; i++)
        axis = glms_vec3_normalize(glms_mat3_mulv(inverse, axis));
    return axis;
}

static void choose_angles(struct camera *camera, const struct scene *scene)
{
    const float nearly_one = 0.995f, level = 0.85f, negligible = 1e-3f, round_enough = 1.4f;
    const struct hose_camera *asked = &scene->params->camera;
    vec3s axis = thinnest_axis(scene->scatter);
    float depth = sqrtf(fabsf(glms_mat3_rmc(axis, scene->scatter, axis)) / glms_mat3_trace(scene->scatter));
    bool square_on = fabsf(axis.z) > nearly_one;
    if (fabsf(axis.y) > level && depth < LYING_SHARE) {
        camera->pitch = LYING_PITCH;
    } else if (depth < FLAT_SHARE && (square_on || !scene->rotated)) {
        axis = axis.z + negligible * axis.x < 0 ? glms_vec3_negate(axis) : axis;
        camera->on_wall = isnan(asked->yaw) && isnan(asked->pitch) && scene->params->motion != MOTION_TURN;
        camera->yaw = square_on ? 0 : glm_deg(atan2f(axis.x, axis.z));
        camera->pitch = !camera->on_wall ? STANDING_PITCH : square_on ? 0 : glm_deg(asinf(axis.y));
    } else {
        camera->pitch = SOLID_PITCH;
        float widths = scene->scatter.m00 / scene->scatter.m22;
        if (!scene->rotated && scene->hose_count == 1 && widths < round_enough && widths > 1 / round_enough)
            camera->yaw = curve_type_of(&scene->params->first.curve)->best_yaw;
    }
}

struct view hose_camera_view(const struct camera *camera, const struct scene *scene, float progress)
{
    const struct hose_camera *asked = &scene->params->camera;
    float yaw = isnan(asked->yaw) ? camera->yaw : asked->yaw;
    float pitch = glm_rad(isnan(asked->pitch) ? camera->pitch : asked->pitch);
    float spin = scene->params->motion == MOTION_TURN ? 360 * fmodf(progress, 1) : 0;
    mat4s turned = glms_rotate_y(glms_rotate_x(GLMS_MAT4_IDENTITY, pitch), glm_rad(spin - yaw));
    struct view view = {
        .from_world = glms_translate(glms_scale_uni(turned, camera->scale), glms_vec3_negate(camera->centre)),
        .scale = camera->scale,
        .on_wall = camera->on_wall,
        .focal = camera->focal * asked->zoom,
        .plane_normal = camera->on_wall ? GLMS_ZUP : (vec3s){ { 0, cosf(pitch), sinf(pitch) } },
        .plane_offset =
            camera->scale * (camera->on_wall ? -WALL_RADII * scene->reach : scene->floor - camera->centre.y),
    };
    view.origin.x = camera->middle.x - camera->aim.x * view.focal;
    view.origin.y = camera->middle.y + camera->aim.y * view.focal;
    return view;
}

struct node hose_view_node(const struct view *view, const mat4s *curve_to_view, struct node node)
{
    node.position = glms_mat4_mulv3(*curve_to_view, node.position, 1);
    node.tangent = glms_vec3_divs(glms_mat4_mulv3(*curve_to_view, node.tangent, 0), view->scale);
    node.normal = glms_vec3_divs(glms_mat4_mulv3(*curve_to_view, node.normal, 0), view->scale);
    return node;
}

/* On the image plane, one unit in front of the eye. */
struct extent {
    vec2s low, high;
};

static void cover_sphere(struct extent *extent, vec3s centre, float radius)
{
    float shrink = 1 / (EYE_DISTANCE - centre.z);
    for (int axis = 0; axis < 2; axis++) {
        extent->low.raw[axis] = LESSER(extent->low.raw[axis], (centre.raw[axis] - radius) * shrink);
        extent->high.raw[axis] = GREATER(extent->high.raw[axis], (centre.raw[axis] + radius) * shrink);
    }
}

static void cover_hose(struct extent *extent, const struct scene_hose *hose, const struct view *view)
{
    mat4s to_view = glms_mat4_mul(view->from_world, hose->placement);
    float reach = hose->radius * ends_reach(hose->params->ends) * view->scale;
    for (int i = 0; i < spine_node_count(&hose->spine); i++)
        cover_sphere(extent, glms_mat4_mulv3(to_view, spine_nodes(&hose->spine)[i].position, 1), reach);
}

struct camera hose_camera_frame(struct scene *scene, struct rect picture)
{
    struct camera camera = {
        .centre = glms_vec3_center(scene->low, scene->high),
        .scale = 2 / scene_size(scene),
    };
    choose_angles(&camera, scene);
    struct extent extent = { { { INFINITY, INFINITY } }, { { -INFINITY, -INFINITY } } };
    float most_zoom = 0;
    for (int moment = 0; moment < scene->moment_count; moment++) {
        hose_scene_pose(scene, scene->moments[moment]);
        struct view view = hose_camera_view(&camera, scene, scene->moments[moment]);
        for (int i = 0; i < scene->hose_count; i++)
            cover_hose(&extent, &scene->hoses[i], &view);
        most_zoom = fmaxf(most_zoom, scene->params->camera.zoom);
    }
    if (!camera.on_wall && scene->params->first.material != MATERIAL_NEON)
        extent.low.y -= SHADOW_ROOM * (extent.high.y - extent.low.y);
    vec2s size = glms_vec2_sub(extent.high, extent.low);
    camera.aim = glms_vec2_lerp(extent.low, extent.high, 0.5f);
    camera.middle = (vec2s){ { picture.x + picture.width * 0.5f, picture.y + picture.height * 0.5f } };
    camera.focal = (scene->params->first.material == MATERIAL_NEON ? NEON_FILL : FILL) *
                   fminf(picture.width / size.x, picture.height / size.y);
    camera.pixel = EYE_DISTANCE / (camera.focal * most_zoom * camera.scale);
    return camera;
}
