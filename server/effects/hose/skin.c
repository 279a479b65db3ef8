#include "effects/hose/skin.h"

#include "effects/hose/look.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = MOST_SIDES + 1, UNMADE = -1 };

/* Pixels. A fin adds half a pixel of cover, which the core gives up while it has any. */
static const float FIN_SHARE = 0.5f, THINNEST_CORE = 0.08f;

/* Pixels by which a fin across the tube leans towards the eye, to lie over the face beyond a crease. */
static const float CREASE_LIFT = 3;

/* Tube radii. Edges further down a bore are too dark to need fins, which might show through its wall. */
static const float HIDDEN_DEPTH = 0.3f;

/* A fin follows the surface normal where that is this close to the edge's own, so that neighbours meet. */
static const float SMOOTH_FIN = 0.8f;

/* On a ribbed wall, a normal with less z than this lies on the core's silhouette. */
static const float CREST_SILHOUETTE = 0.6f;

/*
 * Faces are drawn near to far, so that hidden ones are not shaded; few layers keep neighbours together,
 * sharing vertices. Fins are blended, and drawn far to near.
 */
enum { FACE_LAYERS = 12, FIN_LAYERS = 256 };

struct quad {
    int layer;
    uint32_t indices[6];
};

struct skin_scratch {
    struct buffer *rings, *faces[FINISH_COUNT], *fins[FINISH_COUNT];
};

enum edge { EDGE_ALONG, EDGE_ACROSS, EDGE_CREASE };

/* A bit for each triangle of a band that looks at the eye. Each face has two, with an edge on either hoop. */
struct facing {
    uint64_t first, second;
};

/* A ring in view space, whose vertices are made when a visible face first needs them. */
struct hoop {
    const struct ring *ring;
    struct node at;
    vec3s to_eye;
    float phase; /* turns from the node's normal to column 0 */
    struct girdle girdle;
    struct skin_vertex shared; /* what all its vertices have in common */
    vec3s radials[MOST_COLUMNS], places[MOST_COLUMNS];
    vec2s pixels[MOST_COLUMNS];
    int vertices[MOST_COLUMNS];
    struct facing facing; /* of the band between the hoop before and this one */
    uint64_t creased;     /* a bit for each visible face that ends on this hoop from beyond a crease */
};

struct builder {
    struct skin *skin;
    const struct view *view;
    const struct occlusion *occlusion;
    const struct scene_hose *hose;
    int hose_index, strand_index, sides;
    mat4s to_view;
    vec2s circle[MOST_COLUMNS];
    struct look look;
    bool ribbed;
    float radius;  /* of the strand now, in curve units */
    float repeats; /* of the pattern, per curve unit */
    const struct ring *rings;
    int ring_count;
};

static enum finish finish_of(const struct ring *ring)
{
    return ring->part == PART_SLEEVE ? FINISH_SLEEVE : ring->part == PART_STEEL ? FINISH_STEEL : FINISH_BODY;
}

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
static float aligned_phase(const struct builder *builder, const struct hoop *hoop, float phase_before)
{
    if (builder->hose->params->sides)
        return 0;
    vec3s binormal = glms_vec3_cross(hoop->at.tangent, hoop->at.normal);
    float edge = atan2f(glms_vec3_dot(hoop->to_eye, hoop->at.normal), -glms_vec3_dot(hoop->to_eye, binormal));
    float steps = (edge / (2 * GLM_PIf) - phase_before) * builder->sides;
    return phase_before + (steps - rintf(steps)) / builder->sides;
}

/* Radians per curve unit, round the tube or over a bevel, whichever is faster. */
static float curvature_at(const struct builder *builder, int index)
{
    const struct ring *ring = &builder->rings[index];
    float curvature = fabsf(ring->outward) / builder->radius;
    for (int i = GREATER(index, 1); i <= index + 1 && i < builder->ring_count; i++) {
        const struct ring *to = &builder->rings[i], *from = to - 1;
        if (to->joint != JOINT_SMOOTH || (to->outward == from->outward && to->forward == from->forward))
            continue;
        float run = hypotf(glms_vec3_distance(from->at.position, to->at.position), to->radius - from->radius);
        curvature = fmaxf(curvature, hypotf(to->outward - from->outward, to->forward - from->forward) / run);
    }
    return curvature;
}

/* The wall of a ribbed tube is drawn at the depth of its valleys, and fins show the crests. */
static bool lies_in_valley(const struct builder *builder, int index)
{
    const struct ring *ring = &builder->rings[index];
    bool wall_before = index > 0 && ring->joint == JOINT_CREASE && ring[-1].part == PART_WALL;
    bool wall_after =
        index + 1 < builder->ring_count && ring[1].joint == JOINT_CREASE && ring[1].part == PART_WALL;
    return builder->ribbed && (ring->part == PART_WALL || wall_before || wall_after);
}

static vec3s color_of(const struct builder *builder, const struct ring *ring, const struct strand *strand)
{
    if (finish_of(ring) != FINISH_BODY)
        return ring->part == PART_SLEEVE ? builder->look.sleeve_color : STEEL_COLOR;
    return look_color_at(&builder->look, (strand->start + ring->at.distance) / builder->hose->spine.length);
}

static void light_hoop(const struct builder *builder, struct hoop *hoop, int index, float pixels_per_unit)
{
    const float bore_falloff = 1.3f, most_blur = 1;
    const struct ring *ring = hoop->ring;
    const struct strand *strand = &builder->hose->spine.strands[builder->strand_index];
    occlusion_girdle(builder->occlusion, builder->hose_index, builder->strand_index,
                     ring->at.distance / strand->length, &hoop->girdle);
    if (ring->outward < 1)
        girdle_even_out(&hoop->girdle, ring->outward < 0 ? 1 : ring->forward * ring->forward);
    vec3s color = glms_vec3_adds(glms_vec3_scale(color_of(builder, ring, strand), UINT8_MAX), 0.5f);
    float radius = builder->radius * pixels_per_unit;
    hoop->shared = (struct skin_vertex){
        .cover = LESSER(2 * radius, 1),
        .blur = fminf(curvature_at(builder, index) / pixels_per_unit, most_blur),
        .light = ring->depth > 0 ? expf(-bore_falloff * ring->depth) : 1,
        .direction = toward_eye(hoop->at.tangent, hoop->to_eye),
        .color = { color.r, color.g, color.b },
        .pattern.y = ring->along * builder->repeats - builder->look.travel,
        .on_wall = ring->part == PART_WALL,
        .rib_cover = builder->ribbed && ring->part == PART_WALL ? TUBE_RIB_DEPTH * radius : 0,
    };
}

static void place_hoop(const struct builder *builder, struct hoop *hoop, int index, float phase_before)
{
    const struct view *view = builder->view;
    hoop->ring = &builder->rings[index];
    hoop->at = view_node(view, &builder->to_view, hoop->ring->at);
    hoop->to_eye = view_to_eye(hoop->at.position);
    hoop->phase = aligned_phase(builder, hoop, phase_before);
    float pixels_per_unit = view_magnification(view, hoop->at.position) * view->scale;
    light_hoop(builder, hoop, index, pixels_per_unit);

    float full = builder->radius * pixels_per_unit;
    float core = full * (lies_in_valley(builder, index) ? 1 - TUBE_RIB_DEPTH : 1) - FIN_SHARE;
    float radius = hoop->ring->radius * view->scale * fminf(GREATER(core, THINNEST_CORE) / full, 1);
    struct node turned = hoop->at;
    turned.normal = ring_radial(&hoop->at, cosf(2 * GLM_PIf * hoop->phase), sinf(2 * GLM_PIf * hoop->phase));
    for (int i = 0; i <= builder->sides; i++) {
        hoop->radials[i] = ring_radial(&turned, builder->circle[i].x, builder->circle[i].y);
        hoop->places[i] = vector_advance(hoop->at.position, hoop->radials[i], radius);
        hoop->pixels[i] = view_project(view, hoop->places[i]);
        hoop->vertices[i] = UNMADE;
    }
}

/* At a pole one triangle of each face has no area, and goes with the other. */
static struct facing find_facing(const struct hoop *from, const struct hoop *to, int sides)
{
    struct facing facing = { 0 };
    for (int i = 0; i < sides && to->ring->joint == JOINT_SMOOTH; i++) {
        vec2s corner = from->pixels[i], diagonal = glms_vec2_sub(to->pixels[i + 1], corner);
        facing.first |= (uint64_t)(glms_vec2_cross(glms_vec2_sub(from->pixels[i + 1], corner), diagonal) < 0)
                        << i;
        facing.second |= (uint64_t)(glms_vec2_cross(diagonal, glms_vec2_sub(to->pixels[i], corner)) < 0) << i;
    }
    return (struct facing){ from->ring->radius > 0 ? facing.first : facing.second,
                            to->ring->radius > 0 ? facing.second : facing.first };
}

static uint32_t add_vertex(struct skin *skin, const struct skin_vertex *vertex)
{
    buffer_append(skin->vertices, vertex, sizeof *vertex);
    return (uint32_t)(skin->vertices->size / sizeof *vertex - 1);
}

/* The normal of the crests where they lie over this place of the narrower core. */
static vec3s narrowed(vec3s normal, float share)
{
    float aside = share * share * (1 - normal.z * normal.z);
    return (vec3s){ { share * normal.x, share * normal.y, sqrtf(1 - aside) } };
}

/* A seal is a disc cut from the pattern, half a turn across. */
static vec2s pattern_on_seal(const struct builder *builder, const struct ring *ring, float turns)
{
    float reach = ring->radius * GLM_PI_2f, angle = 2 * GLM_PIf * turns;
    return (vec2s){ { 0.5f - reach * sinf(angle) / (2 * GLM_PIf * builder->radius),
                      0.5f + reach * cosf(angle) * ring->forward * builder->repeats } };
}

static uint32_t vertex_of(const struct builder *builder, struct hoop *hoop, int column)
{
    if (hoop->vertices[column] != UNMADE)
        return (uint32_t)hoop->vertices[column];
    struct skin_vertex vertex = hoop->shared;
    vec3s normal = glms_vec3_scale(hoop->radials[column], hoop->ring->outward);
    vertex.pixel = hoop->pixels[column];
    vertex.nearness = 1 / (EYE_DISTANCE - hoop->places[column].z);
    vertex.normal = toward_eye(vector_advance(normal, hoop->at.tangent, hoop->ring->forward), hoop->to_eye);
    if (vertex.rib_cover > 0)
        vertex.normal = narrowed(vertex.normal, 1 - TUBE_RIB_DEPTH);
    vertex.pattern.x = hoop->phase + (float)column / builder->sides;
    vertex.exposure = girdle_at(&hoop->girdle, vertex.pattern.x);
    if (hoop->ring->part == PART_SEAL)
        vertex.pattern = pattern_on_seal(builder, hoop->ring, vertex.pattern.x);
    hoop->vertices[column] = (int)add_vertex(builder->skin, &vertex);
    return (uint32_t)hoop->vertices[column];
}

static const struct skin_vertex *vertex_at(const struct skin *skin, uint32_t index)
{
    return (const struct skin_vertex *)skin->vertices->data + index;
}

/* Ribs are as tall as a fin is wide, so gaps between their fins would show: those always follow the normal.
 */
static uint32_t add_fin_tip(const struct builder *builder, uint32_t root, vec2s outward, enum edge kind)
{
    bool across = kind != EDGE_ALONG;
    struct skin_vertex tip = *vertex_at(builder->skin, root);
    vec2s normal = { { tip.normal.x, -tip.normal.y } };
    float agreement = glms_vec2_dot(normal, outward);
    bool crested = tip.rib_cover > 0 && (!across || (agreement > 0 && tip.normal.z < CREST_SILHOUETTE));
    bool smooth = crested || (!across && agreement > SMOOTH_FIN);
    tip.pixel = glms_vec2_muladds(smooth ? glms_vec2_normalize(normal) : outward,
                                  crested ? 1 + tip.rib_cover : 1, tip.pixel);
    tip.cover = -tip.rib_cover;
    if (crested)
        tip.normal = glms_vec3_normalize((vec3s){ { tip.normal.x, tip.normal.y, 0.2f } });
    else if (kind == EDGE_CREASE)
        tip.nearness *= 1 + CREASE_LIFT / builder->view->focal;
    return add_vertex(builder->skin, &tip);
}

/* The scene lies between -1 and 1. */
static int layer_of(float place, int layers)
{
    return CLAMP((int)((place + 1) / 2 * layers), 0, layers - 1);
}

/* The edge runs anticlockwise round its face.  */
static void add_fin(const struct builder *builder, enum finish finish, uint32_t from, uint32_t to,
                    enum edge kind)
{
    vec2s edge = glms_vec2_sub(vertex_at(builder->skin, to)->pixel, vertex_at(builder->skin, from)->pixel);
    if (edge.x == 0 && edge.y == 0)
        return;
    vec2s outward = glms_vec2_normalize((vec2s){ { -edge.y, edge.x } });
    uint32_t from_tip = add_fin_tip(builder, from, outward, kind);
    uint32_t to_tip = add_fin_tip(builder, to, outward, kind);
    float z = EYE_DISTANCE - 1 / vertex_at(builder->skin, from)->nearness;
    struct quad fin = { layer_of(z, FIN_LAYERS), { from, from_tip, to_tip, from, to_tip, to } };
    buffer_append(builder->skin->scratch->fins[finish], &fin, sizeof fin);
}

static bool has_bit(uint64_t bits, int index)
{
    return bits >> index & 1;
}

/* `covered_before` and `covered_after` have a bit for each face whose edge on that side needs no fin. */
static void add_band(const struct builder *builder, struct hoop *from, struct hoop *to,
                     uint64_t covered_before, uint64_t covered_after)
{
    enum finish finish = finish_of(to->ring);
    int sides = builder->sides;
    for (int i = 0; i < sides; i++) {
        bool first = has_bit(to->facing.first, i), second = has_bit(to->facing.second, i);
        if (!first && !second)
            continue;
        uint32_t a = vertex_of(builder, from, i), b = vertex_of(builder, from, i + 1);
        uint32_t c = vertex_of(builder, to, i + 1), d = vertex_of(builder, to, i);
        struct quad face = { layer_of(-to->at.position.z, FACE_LAYERS), { a, b, c, a, c, d } };
        buffer_append(builder->skin->scratch->faces[finish], &face, sizeof face);
        if (from->ring->depth + to->ring->depth > HIDDEN_DEPTH)
            continue;
        if (first && !has_bit(covered_before, i))
            add_fin(builder, finish, a, b, has_bit(from->creased, i) ? EDGE_CREASE : EDGE_ACROSS);
        if (first && !has_bit(to->facing.second, i + 1 < sides ? i + 1 : 0))
            add_fin(builder, finish, b, c, EDGE_ALONG);
        if (first != second)
            add_fin(builder, finish, first ? c : a, first ? a : c, EDGE_ALONG);
        if (second && !has_bit(covered_after, i))
            add_fin(builder, finish, c, d, EDGE_ACROSS);
        if (second && !has_bit(to->facing.first, i > 0 ? i - 1 : sides - 1))
            add_fin(builder, finish, d, a, EDGE_ALONG);
    }
}

/* A band's fins depend on the next band, which may lie beyond a crease, so four hoops are held at a time. */
enum { HOOPS_HELD = 4 };

/* Of two visible faces that meet in a crease, the later one has the fin. */
static void add_strand(const struct builder *builder)
{
    struct hoop hoops[HOOPS_HELD];
    int count = builder->ring_count, placed = 0;
    uint64_t seam = count > 0 && builder->rings[0].joint == JOINT_LOOP ? UINT64_MAX : 0;
    for (int i = 1; i < count; i++) {
        for (; placed < LESSER(i + 3, count); placed++) {
            struct hoop *hoop = &hoops[placed % HOOPS_HELD],
                        *before = &hoops[(placed + HOOPS_HELD - 1) % HOOPS_HELD];
            place_hoop(builder, hoop, placed, placed > 0 ? before->phase : 0);
            hoop->facing =
                placed > 0 ? find_facing(before, hoop, builder->sides) : (struct facing){ 0, seam };
            hoop->creased = hoop->ring->joint == JOINT_CREASE ? before->facing.second : 0;
        }
        int next = i + 1 + (i + 1 < count && builder->rings[i + 1].joint == JOINT_CREASE);
        struct hoop *from = &hoops[(i - 1) % HOOPS_HELD];
        add_band(builder, from, &hoops[i % HOOPS_HELD], from->facing.second,
                 next < count ? hoops[next % HOOPS_HELD].facing.first : seam);
    }
}

/* A closed strand holds a whole number of repeats. */
static float repeats_per_unit(const struct strand *strand, float pattern_length)
{
    return strand->closed ? fmaxf(roundf(strand->length / pattern_length), 1) / strand->length
                          : 1 / pattern_length;
}

/* Moves the quads to the end of `indices`, by rising layer. */
static struct batch take_batch(struct buffer *quad_storage, struct buffer *indices)
{
    const struct quad *quads = (const struct quad *)quad_storage->data;
    size_t count = quad_storage->size / sizeof *quads, size = sizeof quads->indices;
    size_t starts[FIN_LAYERS + 1] = { 0 };
    struct batch batch = { indices->size / sizeof(uint32_t), count * COUNT_OF(quads->indices) };
    for (size_t i = 0; i < count; i++)
        starts[quads[i].layer + 1]++;
    for (int layer = 1; layer < FIN_LAYERS; layer++)
        starts[layer] += starts[layer - 1];
    uint8_t *sorted = buffer_reserve(indices, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy(sorted + starts[quads[i].layer]++ * size, quads[i].indices, size);
    indices->size += count * size;
    quad_storage->size = 0;
    return batch;
}

static void add_hose(struct builder *builder, const struct scene *scene, const struct image *texture)
{
    const struct scene_hose *hose = builder->hose;
    struct buffer *rings = builder->skin->scratch->rings;
    for (int i = 0; i <= builder->sides; i++) {
        float angle = 2 * GLM_PIf * (i % builder->sides) / builder->sides;
        builder->circle[i] = (vec2s){ { cosf(angle), sinf(angle) } };
    }
    for (int i = 0; i < hose->spine.strand_count; i++) {
        const struct strand *strand = &hose->spine.strands[i];
        rings->size = 0;
        scene_add_rings(scene, hose, strand, rings);
        builder->strand_index = i;
        builder->radius = scene_growth(scene, hose, strand).radius;
        builder->repeats =
            repeats_per_unit(strand, hose->thickest * look_pattern_length(hose->params, texture));
        builder->rings = (const struct ring *)rings->data;
        builder->ring_count = (int)(rings->size / sizeof(struct ring));
        add_strand(builder);
    }
    struct skin *skin = builder->skin;
    for (int finish = 0; finish < FINISH_COUNT; finish++) {
        skin->faces[builder->hose_index][finish] = take_batch(skin->scratch->faces[finish], skin->indices);
        skin->fins[builder->hose_index][finish] = take_batch(skin->scratch->fins[finish], skin->indices);
    }
}

void skin_open(struct skin *skin, struct arena *arena)
{
    skin->vertices = buffer_new(arena);
    skin->indices = buffer_new(arena);
    skin->scratch = ARENA_NEW(arena, struct skin_scratch);
    skin->scratch->rings = buffer_new(arena);
    for (int i = 0; i < FINISH_COUNT; i++) {
        skin->scratch->faces[i] = buffer_new(arena);
        skin->scratch->fins[i] = buffer_new(arena);
    }
}

void skin_build(struct skin *skin, const struct scene *scene, const struct view *view,
                const struct occlusion *occlusion, const struct image *texture, float progress)
{
    skin->vertices->size = skin->indices->size = 0;
    for (int i = 0; i < scene->hose_count; i++) {
        const struct scene_hose *hose = &scene->hoses[i];
        struct builder builder = {
            .skin = skin,
            .view = view,
            .occlusion = occlusion,
            .hose = hose,
            .hose_index = i,
            .look = look_of(scene, hose, progress),
            .sides = hose->sides,
            .to_view = glms_mat4_mul(view->from_world, hose->placement),
            .ribbed = hose->params->material == MATERIAL_RUBBER && !look_is_textured(hose->params, texture),
        };
        add_hose(&builder, scene, texture);
    }
}
