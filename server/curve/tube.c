#include "curve/tube.h"

#include <math.h>

/* Radians. However small a bend is on the picture, its normals need this many rings. */
static const float MOST_TURN_PER_SEGMENT = 0.8f;

/* An end's outline is squeezed to take no more than this share of a short tube. */
static const float MOST_END_SHARE = 0.45f;

struct sweep {
    const struct strand *strand;
    const struct tube_style *style;
    int segments;
    struct buffer *rings;
    enum joint joint; /* for the next ring */
};

/*
 * How many segments the stretch that ends at a node deserves. The outside of a bend of angle a and length l
 * strays by a l / 8 from its chord. A repeated node marks a corner, and holds one ring there.
 */
static float effort_before(const struct node *node, const struct tube_style *style)
{
    float length = node->distance - node[-1].distance;
    if (length == 0 && node->turn == 0)
        return 1;
    float bend = sqrtf(node->turn * (length + style->radius * node->turn) / (8 * style->tolerance));
    return fmaxf(fmaxf(bend, node->turn / MOST_TURN_PER_SEGMENT), length / style->most_step);
}

static double strand_effort(const struct strand *strand, const struct tube_style *style)
{
    double effort = 0;
    for (int i = 1; i < strand->node_count; i++)
        effort += effort_before(&strand->nodes[i], style);
    return effort;
}

int tube_segments(const struct strand *strand, const struct tube_style *style)
{
    double wanted =
        style->step > 0 ? round((double)strand->length / style->step) : ceil(strand_effort(strand, style));
    return (int)CLAMP(wanted, 1, INT32_MAX / 2);
}

static void add_ring(struct sweep *sweep, struct ring ring)
{
    ring.joint = sweep->joint;
    buffer_append(sweep->rings, &ring, sizeof ring);
    sweep->joint = JOINT_SMOOTH;
}

static struct ring wall_ring(struct node at, float radius)
{
    return (struct ring){ .at = at, .radius = radius, .outward = 1, .along = at.distance, .part = PART_WALL };
}

static void add_inner_wall_ring(struct sweep *sweep, struct node at)
{
    const struct tube_style *style = sweep->style;
    struct ring ring = wall_ring(at, style->radius);
    if (style->rib_length > 0) {
        float rate = 2 * GLM_PIf / style->rib_length, swing = style->radius * TUBE_RIB_DEPTH / 2;
        float slope = swing * rate * sinf(rate * at.distance);
        ring.radius -= swing * (1 + cosf(rate * at.distance));
        ring.outward = 1 / hypotf(1, slope);
        ring.forward = -slope * ring.outward;
    }
    add_ring(sweep, ring);
}

static void add_even_rings(struct sweep *sweep, float from, float to)
{
    for (int i = 1; i < sweep->segments; i++) {
        float distance = (double)sweep->strand->length * i / sweep->segments;
        if (distance > from && distance < to)
            add_inner_wall_ring(sweep, spine_at(sweep->strand, distance));
    }
}

/* A closed strand may have a corner at its very end, hence `to` itself is let in when nothing follows. */
static void add_rings_by_effort(struct sweep *sweep, float from, float to, bool whole_loop)
{
    const struct strand *strand = sweep->strand;
    double share = strand_effort(strand, sweep->style) / sweep->segments, spent = 0;
    int next = 1;
    for (int i = 1; i < strand->node_count && strand->nodes[i - 1].distance <= to; i++) {
        float effort = effort_before(&strand->nodes[i], sweep->style);
        for (; next < sweep->segments && next * share < spent + effort; next++) {
            struct node at = spine_between(&strand->nodes[i - 1], (next * share - spent) / effort);
            if (whole_loop || (at.distance > from && at.distance < to))
                add_inner_wall_ring(sweep, at);
        }
        spent += effort;
    }
}

static void add_wall(struct sweep *sweep, float from, float to, bool whole_loop)
{
    add_ring(sweep, wall_ring(spine_at(sweep->strand, from), sweep->style->radius));
    if (sweep->style->step > 0)
        add_even_rings(sweep, from, to);
    else
        add_rings_by_effort(sweep, from, to, whole_loop);
    add_ring(sweep, wall_ring(spine_at(sweep->strand, to), sweep->style->radius));
}

/* Where an end stands on the strand. */
struct tip {
    float distance;
    float heading; /* 1 at the last end, -1 at the first */
    float unit;    /* curve units per unit of inset */
};

static struct ring end_ring(const struct sweep *sweep, const struct end_point *point, struct tip tip)
{
    float radius = sweep->style->radius;
    bool beyond = point->inset < 0;
    struct node at =
        spine_at(sweep->strand, tip.distance - (beyond ? 0 : tip.heading * point->inset * tip.unit));
    float along = at.distance;
    if (beyond) {
        at.position = vector_advance(at.position, at.tangent, -tip.heading * point->inset * radius);
        along += tip.heading * point->lean * radius;
    }
    bool in_bore = point->lean > 3 || (point->radius == 0 && point->inset > 0);
    return (struct ring){ .at = at,
                          .radius = point->radius * radius,
                          .outward = cosf(point->lean),
                          .forward = tip.heading * sinf(point->lean),
                          .along = along,
                          .depth = in_bore ? point->inset : 0,
                          .part = point->part };
}

/* Runs back from the last end's bore to the first's. */
static void add_bore(struct sweep *sweep, const struct end_shape *shape, struct tip first, struct tip last)
{
    struct ring start = end_ring(sweep, shape->points, first), end = end_ring(sweep, shape->points, last);
    float least_gap = first.unit / 10;
    sweep->joint = JOINT_SMOOTH;
    for (size_t i = sweep->rings->size / sizeof start; i-- > 0;) {
        struct ring wall = ((const struct ring *)sweep->rings->data)[i], bore = start;
        if (wall.joint == JOINT_APART)
            break;
        if (wall.at.distance >= end.at.distance - least_gap ||
            wall.at.distance <= start.at.distance + least_gap)
            continue;
        end.at = bore.at = wall.at;
        bore.along = wall.along;
        add_ring(sweep, bore);
    }
    add_ring(sweep, start);
}

static void add_open_tube(struct sweep *sweep, enum ends ends, float shown)
{
    const struct tube_style *style = sweep->style;
    struct end_shape shape;
    ends_shape(ends, style->for_export, style->tolerance / style->radius, &shape);
    float deepest = fmaxf(shape.wall_inset, shape.point_count > 0 ? shape.points[0].inset : 0);
    float unit = deepest > 0 ? fminf(style->radius, MOST_END_SHARE * shown / deepest) : style->radius;
    struct tip first = { 0, -1, unit }, last = { shown, 1, unit };
    for (int i = 0; i < shape.point_count; i++) {
        add_ring(sweep, end_ring(sweep, &shape.points[i], first));
        sweep->joint = shape.points[i].joint;
    }
    add_wall(sweep, shape.wall_inset * unit, shown - shape.wall_inset * unit, false);
    for (int i = shape.point_count - 1; i >= 0; i--) {
        sweep->joint = shape.points[i].joint;
        add_ring(sweep, end_ring(sweep, &shape.points[i], last));
    }
    if (style->for_export && shape.bore > 0)
        add_bore(sweep, &shape, first, last);
}

void tube_add_rings(const struct strand *strand, const struct tube_style *style, int segments, float shown,
                    struct buffer *rings)
{
    bool whole_loop = strand->closed && shown >= strand->length;
    struct sweep sweep = { strand, style, segments, rings, whole_loop ? JOINT_LOOP : JOINT_APART };
    if (whole_loop)
        add_wall(&sweep, 0, strand->length, true);
    else if (shown > 0) /* Round ends merge without a jump as a loop closes. */
        add_open_tube(&sweep, strand->closed ? ENDS_ROUND : style->ends, fminf(shown, strand->length));
}
