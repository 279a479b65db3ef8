#include "effects/hose/hoop.h"

#include <math.h>

/* Pixels. A fin adds half a pixel of cover, which the core gives up while it has any. */
static const float FIN_SHARE = 0.5f, THINNEST_CORE = 0.08f;

/* A pattern runs on round a corner, by this many tube radii for each radian, or it would smear there. */
static const float CORNER_RUN = 0.7f;

/* Tube radii. A round end that lies within another tube touches its wall, and must not show through it. */
static const float DOME_SINKING = 0.35f;

/* The least rotation that takes `to_eye` to the z axis. */
static vec3s toward_eye(vec3s vector, vec3s to_eye)
{
    float facing = glms_vec3_dot(vector, to_eye), shift = (facing + vector.z) / (1 + to_eye.z);
    return (vec3s){ { vector.x - to_eye.x * shift, vector.y - to_eye.y * shift, facing } };
}

/*
 * Turns a round tube's columns, by half a side at most, until two lie on its silhouettes. The outline is then
 * exact with few sides.
 */
static float aligned_phase(const struct sighting *sighting, const struct hoop *hoop, float phase_before)
{
    if (sighting->hose->params->sides)
        return 0;
    vec3s binormal = glms_vec3_cross(hoop->at.tangent, hoop->at.normal);
    float edge = atan2f(glms_vec3_dot(hoop->to_eye, hoop->at.normal), -glms_vec3_dot(hoop->to_eye, binormal));
    float steps = (edge / (2 * GLM_PIf) - phase_before) * sighting->hose->sides;
    /* Seen end on, the silhouettes swing round too fast to follow: twisted faces would dent the outline. */
    float most_steps = 0.5f * (1 - glm_pow2(glms_vec3_dot(hoop->to_eye, hoop->at.tangent)));
    return phase_before + CLAMP(steps - rintf(steps), -most_steps, most_steps) / sighting->hose->sides;
}

/* Radians per curve unit, round the tube or over a bevel, whichever is faster. */
static float curvature_at(const struct sighting *sighting, int index)
{
    const struct ring *ring = &sighting->rings[index];
    float curvature = fabsf(ring->outward) / sighting->radius;
    for (int i = GREATER(index, 1); i <= index + 1 && i < sighting->ring_count; i++) {
        const struct ring *to = &sighting->rings[i], *from = to - 1;
        if (to->joint != JOINT_SMOOTH || (to->outward == from->outward && to->forward == from->forward))
            continue;
        float run = hypotf(glms_vec3_distance(from->at.position, to->at.position), to->radius - from->radius);
        curvature = fmaxf(curvature, hypotf(to->outward - from->outward, to->forward - from->forward) / run);
    }
    return curvature;
}

/* The wall of a ribbed tube is drawn at the depth of its valleys, and fins show the crests. */
static bool lies_in_valley(const struct sighting *sighting, int index)
{
    const struct ring *ring = &sighting->rings[index];
    bool wall_before = index > 0 && ring->joint == JOINT_CREASE && ring[-1].part == PART_WALL;
    bool wall_after =
        index + 1 < sighting->ring_count && ring[1].joint == JOINT_CREASE && ring[1].part == PART_WALL;
    return sighting->ribbed && (ring->part == PART_WALL || wall_before || wall_after);
}

static vec3s color_of(const struct sighting *sighting, const struct ring *ring, const struct strand *strand)
{
    if (ring->part == PART_SLEEVE || ring->part == PART_STEEL)
        return ring->part == PART_SLEEVE ? sighting->look.sleeve_color : STEEL_COLOR;
    return hose_look_color_at(&sighting->look,
                              (strand->start + ring->at.distance) / sighting->hose->spine.length);
}

/* The back of the scene gets less light, which sets near and far coils apart. */
static struct exposure exposure_at(const struct hoop *hoop, float turns)
{
    const float back_dimming = 0.45f;
    struct exposure exposure = hose_girdle_at(&hoop->girdle, turns);
    exposure.ambient *= 1 - back_dimming * GREATER(-hoop->at.position.z, 0);
    return exposure;
}

static void light_hoop(const struct sighting *sighting, struct hoop *hoop, int index, float pixels_per_unit)
{
    const float bore_falloff = 1.3f, most_blur = 1;
    const struct ring *ring = hoop->ring;
    const struct strand *strand = &sighting->hose->spine.strands[sighting->strand_index];
    hose_occlusion_girdle(sighting->occlusion, sighting->hose_index, sighting->strand_index,
                          ring->at.distance / strand->length, &hoop->girdle);
    if (ring->outward < 1)
        hose_girdle_even_out(&hoop->girdle, ring->outward < 0 ? 1 : ring->forward * ring->forward);
    vec3s color = glms_vec3_adds(glms_vec3_scale(color_of(sighting, ring, strand), UINT8_MAX), 0.5f);
    float radius = sighting->radius * pixels_per_unit;
    hoop->shared = (struct skin_vertex){
        .cover = LESSER(2 * radius, 1),
        .blur = fminf(curvature_at(sighting, index) / pixels_per_unit, most_blur),
        .light = ring->depth > 0 ? expf(-bore_falloff * ring->depth) : 1,
        .direction = toward_eye(hoop->at.tangent, hoop->to_eye),
        .color = { color.r, color.g, color.b },
        .on_wall = ring->part == PART_WALL,
        .rib_cover = sighting->ribbed && ring->part == PART_WALL ? TUBE_RIB_DEPTH * radius : 0,
    };
}

void hose_hoop_place(const struct sighting *sighting, struct hoop *hoop, int ring_index, float phase_before)
{
    const struct view *view = sighting->view;
    hoop->ring = &sighting->rings[ring_index];
    hoop->at = hose_view_node(view, &sighting->to_view, hoop->ring->at);
    hoop->to_eye = view_to_eye(hoop->at.position);
    hoop->sunk = hoop->ring->part == PART_WALL
                     ? DOME_SINKING * fabsf(hoop->ring->forward) * sighting->radius * view->scale
                     : 0;
    hoop->phase = aligned_phase(sighting, hoop, phase_before);
    float pixels_per_unit = view_magnification(view, hoop->at.position) * view->scale;
    light_hoop(sighting, hoop, ring_index, pixels_per_unit);

    float full = sighting->radius * pixels_per_unit;
    float core = full * (lies_in_valley(sighting, ring_index) ? 1 - TUBE_RIB_DEPTH : 1) - FIN_SHARE;
    float radius = hoop->ring->radius * view->scale * fminf(GREATER(core, THINNEST_CORE) / full, 1);
    struct node turned = hoop->at;
    turned.normal = ring_radial(&hoop->at, cosf(2 * GLM_PIf * hoop->phase), sinf(2 * GLM_PIf * hoop->phase));
    for (int i = 0; i <= sighting->hose->sides; i++) {
        hoop->radials[i] = ring_radial(&turned, sighting->circle[i].x, sighting->circle[i].y);
        hoop->places[i] = vector_advance(hoop->at.position, hoop->radials[i], radius);
        hoop->pixels[i] = view_project(view, hoop->places[i]);
    }
}

/* The normal of the crests where they lie over this place of the narrower core. */
static vec3s narrowed(vec3s normal, float share)
{
    float aside = share * share * (1 - normal.z * normal.z);
    return (vec3s){ { share * normal.x, share * normal.y, sqrtf(1 - aside) } };
}

static float pattern_distance(const struct sighting *sighting, float along, const struct node *at)
{
    return along + CORNER_RUN * sighting->hose->thickest * at->pivot;
}

static vec2s pattern_on_wall(const struct sighting *sighting, const struct ring *ring, float turns)
{
    float distance = pattern_distance(sighting, ring->along, &ring->at);
    vec2s pattern = { { turns + sighting->print.twist * ring->at.distance / sighting->hose->spine.length,
                        distance * sighting->repeats - sighting->look.travel } };
    return sighting->print.reversed ? glms_vec2_sub(GLMS_VEC2_ONE, pattern) : pattern;
}

/* A seal is a disc cut from the pattern, half a turn across. */
static vec2s pattern_on_seal(const struct sighting *sighting, const struct ring *ring, float turns)
{
    float reach = ring->radius * GLM_PI_2f, angle = 2 * GLM_PIf * turns;
    return (vec2s){ { 0.5f - reach * sinf(angle) / (2 * GLM_PIf * sighting->radius),
                      0.5f + reach * cosf(angle) * ring->forward * sighting->repeats } };
}

struct skin_vertex hose_hoop_vertex(const struct sighting *sighting, const struct hoop *hoop, int column)
{
    struct skin_vertex vertex = hoop->shared;
    vec3s normal = glms_vec3_scale(hoop->radials[column], hoop->ring->outward);
    vertex.pixel = hoop->pixels[column];
    vertex.nearness = 1 / (EYE_DISTANCE - hoop->places[column].z + hoop->sunk);
    vertex.normal = toward_eye(vector_advance(normal, hoop->at.tangent, hoop->ring->forward), hoop->to_eye);
    if (vertex.rib_cover > 0)
        vertex.normal = narrowed(vertex.normal, 1 - TUBE_RIB_DEPTH);
    float turns = hoop->phase + (float)column / sighting->hose->sides;
    vertex.exposure = exposure_at(hoop, turns);
    vertex.pattern = hoop->ring->part == PART_SEAL ? pattern_on_seal(sighting, hoop->ring, turns)
                                                   : pattern_on_wall(sighting, hoop->ring, turns);
    return vertex;
}

/* A closed strand holds a whole number of repeats. */
static float repeats_per_unit(const struct sighting *sighting, const struct strand *strand)
{
    float lap = pattern_distance(sighting, strand->length, &strand->nodes[strand->node_count - 1]);
    return strand->closed ? fmaxf(roundf(lap / sighting->pattern_length), 1) / lap
                          : 1 / sighting->pattern_length;
}

struct sighting hose_sighting_of(const struct shot *shot, int hose_index)
{
    const struct scene_hose *hose = &shot->scene->hoses[hose_index];
    struct sighting sighting = {
        .view = shot->view,
        .occlusion = shot->occlusion,
        .hose = hose,
        .hose_index = hose_index,
        .look = hose_look_of(shot->scene, hose, shot->progress),
        .to_view = glms_mat4_mul(shot->view->from_world, hose->placement),
        .ribbed = hose->params->material == MATERIAL_RUBBER && !look_is_textured(hose->params, shot->texture),
        .pattern_length = hose->thickest * hose_look_pattern_length(hose->params, shot->texture),
    };
    const struct curve_type *type = curve_type_of(&hose->params->curve);
    if (type->print_layout && look_is_textured(hose->params, shot->texture))
        sighting.print = type->print_layout(hose->params->curve.fields);
    for (int i = 0; i <= hose->sides; i++) {
        float angle = 2 * GLM_PIf * (i % hose->sides) / hose->sides;
        sighting.circle[i] = (vec2s){ { cosf(angle), sinf(angle) } };
    }
    return sighting;
}

bool hose_sighting_pierces(const struct sighting *sighting, const struct ring *from, const struct ring *to)
{
    float length = sighting->hose->spine.strands[sighting->strand_index].length;
    return from->at.distance != to->at.distance &&
           hose_occlusion_pierces(sighting->occlusion, sighting->hose_index, sighting->strand_index,
                                  from->at.distance / length, to->at.distance / length);
}

void hose_sighting_take_strand(struct sighting *sighting, const struct scene *scene, int index,
                               struct buffer *rings)
{
    const struct strand *strand = &sighting->hose->spine.strands[index];
    rings->size = 0;
    hose_scene_add_rings(scene, sighting->hose, strand, rings);
    sighting->strand_index = index;
    sighting->radius = hose_scene_growth(scene, sighting->hose, strand).radius;
    sighting->repeats = repeats_per_unit(sighting, strand);
    sighting->rings = (const struct ring *)rings->data;
    sighting->ring_count = (int)(rings->size / sizeof(struct ring));
}
