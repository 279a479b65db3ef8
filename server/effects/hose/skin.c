#include "effects/hose/skin.h"

#include <math.h>

/* Pixels by which a fin across the tube leans towards the eye, to lie over the face beyond a crease. */
static const float CREASE_LIFT = 14;

/* Tube radii. Edges further down a bore are too dark to need fins, which might show through its wall. */
static const float HIDDEN_DEPTH = 0.3f;

/* A fin follows the surface normal where that is this close to the edge's own, so that neighbours meet. */
static const float SMOOTH_FIN = 0.8f;

/* On a ribbed wall, a normal with less z than this lies on the core's silhouette. */
static const float CREST_SILHOUETTE = 0.6f;

enum edge { EDGE_ALONG, EDGE_ACROSS, EDGE_CREASE };

/* A bit for each triangle of a band that looks at the eye. Each face has two, with an edge on either hoop. */
struct facing {
    uint64_t first, second;
};

enum { UNMADE = -1 };

/* A hoop, and the band of faces that leads to it. Vertices are made when a visible face first needs them. */
struct band {
    struct hoop hoop;
    struct facing facing;
    uint64_t creased; /* a bit for each visible face that ends on this hoop from beyond a crease */
    int vertices[MOST_COLUMNS];
};

struct builder {
    struct skin *skin;
    struct sighting sighting;
};

static enum finish finish_of(const struct ring *ring)
{
    return ring->part == PART_SLEEVE ? FINISH_SLEEVE : ring->part == PART_STEEL ? FINISH_STEEL : FINISH_BODY;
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

static uint32_t vertex_of(const struct builder *builder, struct band *band, int column)
{
    if (band->vertices[column] == UNMADE) {
        struct skin_vertex vertex = hose_hoop_vertex(&builder->sighting, &band->hoop, column);
        band->vertices[column] = (int)add_vertex(builder->skin, &vertex);
    }
    return (uint32_t)band->vertices[column];
}

/* The fins that carry ribs are wide enough for gaps to show, so they always follow the normal. */
static uint32_t add_fin_tip(const struct builder *builder, uint32_t root, vec2s outward, enum edge kind)
{
    bool across = kind != EDGE_ALONG;
    struct skin_vertex tip = *skin_vertex_at(builder->skin, root);
    vec2s normal = { { tip.normal.x, -tip.normal.y } };
    float agreement = glms_vec2_dot(normal, outward);
    bool crested = tip.rib_cover > 0 && (!across || (agreement > 0 && tip.normal.z < CREST_SILHOUETTE));
    bool smooth = crested || (kind != EDGE_CREASE && agreement > SMOOTH_FIN);
    tip.pixel = glms_vec2_muladds(smooth ? glms_vec2_normalize(normal) : outward,
                                  crested ? 1 + tip.rib_cover : 1, tip.pixel);
    tip.cover = -tip.rib_cover;
    if (crested)
        tip.normal = glms_vec3_normalize((vec3s){ { tip.normal.x, tip.normal.y, 0.2f } });
    else if (kind == EDGE_CREASE)
        tip.nearness *= 1 + CREASE_LIFT / builder->sighting.view->focal;
    return add_vertex(builder->skin, &tip);
}

/* The scene lies between -1 and 1. */
static int layer_of(float place, int layers)
{
    return CLAMP((int)((place + 1) / 2 * layers), 0, layers - 1);
}

static void add_quad(const struct builder *builder, enum piece piece, enum finish finish, struct quad quad)
{
    quad.piece = piece;
    quad.hose = (uint8_t)builder->sighting.hose_index;
    quad.finish = finish;
    buffer_append(builder->skin->quads, &quad, sizeof quad);
}

/* The edge runs anticlockwise round its face. */
static void add_fin(const struct builder *builder, enum finish finish, uint32_t from, uint32_t to,
                    enum edge kind)
{
    vec2s edge =
        glms_vec2_sub(skin_vertex_at(builder->skin, to)->pixel, skin_vertex_at(builder->skin, from)->pixel);
    if (edge.x == 0 && edge.y == 0)
        return;
    vec2s outward = glms_vec2_normalize((vec2s){ { -edge.y, edge.x } });
    uint32_t from_tip = add_fin_tip(builder, from, outward, kind);
    uint32_t to_tip = add_fin_tip(builder, to, outward, kind);
    float z = EYE_DISTANCE - 1 / skin_vertex_at(builder->skin, from)->nearness;
    struct quad fin = { { from, from_tip, to_tip, to }, .layer = layer_of(z, FIN_LAYERS) };
    add_quad(builder, PIECE_FIN, finish, fin);
}

static bool has_bit(uint64_t bits, int index)
{
    return bits >> index & 1;
}

/* `covered_before` and `covered_after` have a bit for each face whose edge on that side needs no fin. */
static void add_band(const struct builder *builder, struct band *from, struct band *to,
                     uint64_t covered_before, uint64_t covered_after)
{
    enum finish finish = finish_of(to->hoop.ring);
    int sides = builder->sighting.hose->sides;
    bool welded = hose_sighting_pierces(&builder->sighting, from->hoop.ring, to->hoop.ring);
    for (int i = 0; i < sides; i++) {
        bool first = has_bit(to->facing.first, i), second = has_bit(to->facing.second, i);
        if (!first && !second)
            continue;
        uint32_t a = vertex_of(builder, from, i), b = vertex_of(builder, from, i + 1);
        uint32_t c = vertex_of(builder, to, i + 1), d = vertex_of(builder, to, i);
        struct quad face = { { a, b, c, d }, .layer = layer_of(-to->hoop.at.position.z, FACE_LAYERS) };
        add_quad(builder, PIECE_FACE, finish, face);
        if (welded)
            add_quad(builder, PIECE_WELD, finish, face);
        if (from->hoop.ring->depth + to->hoop.ring->depth > HIDDEN_DEPTH)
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

/* `before` is NULL for a strand's first hoop. */
static void place_band(const struct sighting *sighting, struct band *band, const struct band *before,
                       int index)
{
    int sides = sighting->hose->sides;
    hose_hoop_place(sighting, &band->hoop, index, before ? before->hoop.phase : 0);
    band->facing = before ? find_facing(&before->hoop, &band->hoop, sides) : (struct facing){ 0 };
    band->creased = before && band->hoop.ring->joint == JOINT_CREASE ? before->facing.second : 0;
    for (int i = 0; i <= sides; i++)
        band->vertices[i] = UNMADE;
}

/*
 * A band's fins depend on the next band, which may lie beyond a crease, so four are held at a time. Of two
 * visible faces that meet in a crease, the later one has the fin.
 */
static void add_strand(const struct builder *builder)
{
    enum { HELD = 4 };
    struct band bands[HELD];
    const struct ring *rings = builder->sighting.rings;
    int count = builder->sighting.ring_count, placed = 0;
    uint64_t seam = count > 0 && rings[0].joint == JOINT_LOOP ? UINT64_MAX : 0;
    for (int i = 1; i < count; i++) {
        for (; placed < LESSER(i + HELD - 1, count); placed++)
            place_band(&builder->sighting, &bands[placed % HELD], placed ? &bands[(placed - 1) % HELD] : NULL,
                       placed);
        int next = i + 1 + (i + 1 < count && rings[i + 1].joint == JOINT_CREASE);
        struct band *from = &bands[(i - 1) % HELD];
        add_band(builder, from, &bands[i % HELD], i == 1 ? seam : from->facing.second,
                 next < count ? bands[next % HELD].facing.first : seam);
    }
}

struct skin hose_skin_new(struct arena *arena)
{
    return (struct skin){ buffer_new(arena), buffer_new(arena), buffer_new(arena) };
}

void hose_skin_build(struct skin *skin, const struct shot *shot)
{
    skin->vertices->size = skin->quads->size = 0;
    for (int hose = 0; hose < shot->scene->hose_count; hose++) {
        struct builder builder = { skin, hose_sighting_of(shot, hose) };
        for (int strand = 0; strand < builder.sighting.hose->spine.strand_count; strand++) {
            hose_sighting_take_strand(&builder.sighting, shot->scene, strand, skin->rings);
            add_strand(&builder);
        }
    }
}
