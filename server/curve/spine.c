#include "curve/spine.h"

#include <math.h>

/* Radians between nodes. In a curve of many pieces each is small on the picture, and can be coarser. */
static const float FINE_TURN = 0.1f, COARSE_TURN = 0.3f;
enum { MANY_PIECES = 2000, MOST_HALVINGS = 10 };

/* Radians. Less than the first is rounding noise; more than the second gets repeated nodes. */
static const float LEAST_CORNER = 0.004f, SHARP_CORNER = 0.07f;

/* Ends nearer than this share of the length close the strand. */
static const float CLOSING_GAP = 2e-5f;

struct tracer {
    struct buffer *nodes;
    float most_turn;
    size_t first; /* the strand's first node */
    struct node last;
    double distance;
    float pivot;
};

/* Of unit vectors. Most angles are small, and then a series in the chord is as exact as atan2f. */
static inline float angle_between(vec3s a, vec3s b)
{
    const float longest_chord = 0.2f;
    float chord = glms_vec3_distance(a, b), square = chord * chord;
    if (chord < longest_chord)
        return chord * (1 + square * (1.0f / 24 + square * (3.0f / 640)));
    return atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b));
}

static vec3s perpendicular_part(vec3s vector, vec3s axis)
{
    return vector_advance(vector, axis, -glms_vec3_dot(vector, axis));
}

/* `vector` must be perpendicular to `axis`. */
static vec3s turned_about(vec3s vector, vec3s axis, float angle)
{
    return vector_advance(glms_vec3_scale(vector, cosf(angle)), glms_vec3_cross(axis, vector), sinf(angle));
}

/* Where the speed is nil, as at a handle that lies on its anchor, looks a little further into the piece. */
static vec3s cubic_tangent(const struct cubic *cubic, float t)
{
    const float least_speed_share = 1e-4f, step_in = 0.004f;
    vec3s velocity = cubic_velocity(cubic, t);
    float reach = glms_vec3_distance(cubic->points[0], cubic->points[2]) +
                  glms_vec3_distance(cubic->points[1], cubic->points[3]);
    if (glms_vec3_norm(velocity) <= least_speed_share * reach)
        velocity = cubic_velocity(cubic, t < 0.5f ? t + step_in : t - step_in);
    float speed = glms_vec3_norm(velocity);
    return speed > 0 ? glms_vec3_divs(velocity, speed) : GLMS_XUP;
}

/* Carries the normal along by the least rotation that takes the last tangent to the new one. */
static void add_node(struct tracer *tracer, vec3s position, vec3s tangent, float turn)
{
    vec3s halfway = glms_vec3_add(tracer->last.tangent, tangent), normal = tracer->last.normal;
    normal = vector_advance(normal, halfway,
                            -2 * glms_vec3_dot(normal, halfway) / GREATER(glms_vec3_norm2(halfway), FLT_MIN));
    normal = glms_vec3_normalize(perpendicular_part(normal, tangent));
    tracer->last = (struct node){ position, tangent, normal, tracer->distance, turn, tracer->pivot };
    buffer_append(tracer->nodes, &tracer->last, sizeof tracer->last);
}

/* Turns on the spot to face `tangent`. */
static void add_corner(struct tracer *tracer, vec3s tangent)
{
    struct node from = tracer->last;
    float angle = angle_between(from.tangent, tangent);
    if (angle < LEAST_CORNER)
        return;
    vec3s axis = glms_vec3_normalize(glms_vec3_cross(from.tangent, tangent));
    if (angle > GLM_PIf - LEAST_CORNER)
        axis = from.normal;
    int steps = (int)ceilf(angle / COARSE_TURN);
    if (angle > SHARP_CORNER)
        add_node(tracer, from.position, from.tangent, 0);
    for (int i = 1; i <= steps; i++) {
        vec3s heading = i < steps ? turned_about(from.tangent, axis, angle * i / steps) : tangent;
        tracer->pivot += angle / steps;
        add_node(tracer, from.position, heading, angle / steps);
    }
    if (angle > SHARP_CORNER)
        add_node(tracer, from.position, tangent, 0);
}

/*
 * Adds nodes up to t = `to`, where the piece heads along `tangent`. A turn that outlasts every halving is a
 * cusp, and becomes a corner.
 */
static void add_span(struct tracer *tracer, const struct cubic *cubic, float from, float to, vec3s tangent,
                     int halvings)
{
    float middle = (from + to) / 2;
    vec3s halfway = cubic_tangent(cubic, middle);
    float turn = angle_between(tracer->last.tangent, halfway) + angle_between(halfway, tangent);
    if (turn > tracer->most_turn && halvings < MOST_HALVINGS) {
        add_span(tracer, cubic, from, middle, halfway, halvings + 1);
        add_span(tracer, cubic, middle, to, tangent, halvings + 1);
        return;
    }
    if (turn > tracer->most_turn) {
        add_corner(tracer, tangent);
        turn = 0;
    }
    tracer->distance += cubic_length(cubic, from, to);
    add_node(tracer, to == 1 ? cubic->points[3] : cubic_position(cubic, to), tangent, turn);
}

static void begin_strand(struct tracer *tracer, const struct cubic *cubic, vec3s back)
{
    const float least_slant = 0.01f;
    vec3s tangent = cubic_tangent(cubic, 0), normal = perpendicular_part(back, tangent);
    if (glms_vec3_norm(normal) < least_slant)
        normal = perpendicular_part(GLMS_YUP, tangent);
    tracer->first = tracer->nodes->size / sizeof(struct node);
    tracer->distance = tracer->pivot = 0;
    tracer->last = (struct node){ .tangent = tangent, .normal = glms_vec3_normalize(normal) };
    add_node(tracer, cubic->points[0], tangent, 0);
}

/* Spreads the twist that is left after one lap evenly along it. */
static void untwist(struct node *nodes, int count)
{
    struct node *first = nodes, *last = nodes + count - 1;
    float twist = atan2f(glms_vec3_dot(glms_vec3_cross(last->normal, first->normal), first->tangent),
                         glms_vec3_dot(last->normal, first->normal));
    for (struct node *node = nodes; node < last; node++)
        node->normal = turned_about(node->normal, node->tangent, twist * node->distance / last->distance);
    last->position = first->position;
    last->tangent = first->tangent;
    last->normal = first->normal;
}

/* The strand's `nodes` are set later, since their storage may still move. */
static void end_strand(struct tracer *tracer, struct spine *spine)
{
    struct node first = ((const struct node *)tracer->nodes->data)[tracer->first];
    struct strand strand = { .start = spine->length, .length = tracer->distance };
    strand.closed = glms_vec3_distance(first.position, tracer->last.position) <= CLOSING_GAP * strand.length;
    if (strand.closed)
        add_corner(tracer, first.tangent);
    strand.node_count = (int)(tracer->nodes->size / sizeof first - tracer->first);
    if (strand.closed)
        untwist((struct node *)tracer->nodes->data + tracer->first, strand.node_count);
    buffer_append(spine->strand_storage, &strand, sizeof strand);
    spine->strand_count++;
    spine->length += strand.length;
}

static void trace_cubics(struct spine *spine, const struct cubic *cubics, int count, vec3s back)
{
    struct tracer tracer = { spine->node_storage,
                             .most_turn = count > MANY_PIECES ? COARSE_TURN : FINE_TURN };
    bool tracing = false;
    for (int i = 0; i < count; i++) {
        if (tracing && cubics[i].detached) {
            end_strand(&tracer, spine);
            tracing = false;
        }
        if (cubic_is_point(&cubics[i]))
            continue;
        if (tracing)
            add_corner(&tracer, cubic_tangent(&cubics[i], 0));
        else
            begin_strand(&tracer, &cubics[i], back);
        tracing = true;
        add_span(&tracer, &cubics[i], 0, 1, cubic_tangent(&cubics[i], 1), 0);
    }
    if (tracing)
        end_strand(&tracer, spine);
}

struct spine spine_new(struct arena *arena)
{
    return (struct spine){ .cubic_storage = buffer_new(arena),
                           .node_storage = buffer_new(arena),
                           .strand_storage = buffer_new(arena) };
}

void spine_trace(struct spine *spine, const struct variant *curve)
{
    const struct curve_type *type = curve_type_of(curve);
    spine->cubic_storage->size = spine->node_storage->size = spine->strand_storage->size = 0;
    spine->strand_count = 0;
    spine->length = 0;
    type->outline(curve->fields, spine->cubic_storage);
    trace_cubics(spine, (const struct cubic *)spine->cubic_storage->data,
                 (int)(spine->cubic_storage->size / sizeof(struct cubic)), type->back);
    spine->strands = (struct strand *)spine->strand_storage->data;
    const struct node *nodes = spine_nodes(spine);
    for (int i = 0; i < spine->strand_count; i++) {
        spine->strands[i].nodes = nodes;
        nodes += spine->strands[i].node_count;
    }
}

struct node spine_between(const struct node *from, float share)
{
    const struct node *to = from + 1;
    if (share <= 0 || share >= 1)
        return share <= 0 ? *from : *to;
    float length = to->distance - from->distance;
    struct cubic arc = { .points = { from->position,
                                     vector_advance(from->position, from->tangent, length / 3),
                                     vector_advance(to->position, to->tangent, -length / 3), to->position } };
    vec3s tangent = glms_vec3_normalize(glms_vec3_lerp(from->tangent, to->tangent, share));
    vec3s normal = perpendicular_part(glms_vec3_lerp(from->normal, to->normal, share), tangent);
    return (struct node){ cubic_position(&arc, share), tangent, glms_vec3_normalize(normal),
                          .distance = from->distance + length * share,
                          .pivot = glm_lerp(from->pivot, to->pivot, share) };
}

/* The last node at or before `distance`, short of the strand's last. */
static int strand_node_before(const struct strand *strand, float distance)
{
    int low = 0, high = strand->node_count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (strand->nodes[middle].distance <= distance)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct node spine_at(const struct strand *strand, float distance)
{
    if (distance <= 0 || distance >= strand->length) {
        struct node end = strand->nodes[distance <= 0 ? 0 : strand->node_count - 1];
        end.position = vector_advance(end.position, end.tangent, distance - end.distance);
        end.distance = distance;
        return end;
    }
    const struct node *from = &strand->nodes[strand_node_before(strand, distance)];
    return spine_between(from, (distance - from->distance) / (from[1].distance - from->distance));
}
