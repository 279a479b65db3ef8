#include "arena_fixture.h"
#include "curve/mesh.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const struct helix cone = { { 1, 1 }, { 2, 2 }, 2, 2 };

static const struct strand *strand_of(void **state, const struct curve_type *type, const void *fields)
{
    struct spine spine = spine_new(*state);
    spine_trace(&spine, &(struct variant){ &type->schema, (void *)fields });
    return spine.strands;
}

static struct tube_style style_of(enum ends ends, float step)
{
    return (struct tube_style){ 0.1f,           ends,        .for_export = true, .tolerance = 0.004f,
                                .most_step = 1, .step = step };
}

static struct mesh_recipe recipe_of(void **state, const struct strand *strand, struct tube_style style,
                                    float shown)
{
    struct buffer *rings = buffer_new(*state);
    tube_add_rings(strand, &style, tube_segments(strand, &style), shown, rings);
    return (struct mesh_recipe){ (const struct ring *)rings->data,
                                 (int)(rings->size / sizeof(struct ring)),
                                 .sides = 16,
                                 .girth = 1,
                                 .parts = ~0u,
                                 .placement = GLMS_MAT4_IDENTITY_INIT };
}

static struct model_mesh mesh_of(void **state, const struct strand *strand, struct tube_style style)
{
    struct mesh_recipe recipe = recipe_of(state, strand, style, INFINITY);
    return mesh_build(*state, &recipe);
}

static vec3s vector(const float *components)
{
    return (vec3s){ { components[0], components[1], components[2] } };
}

static void counts_are_the_originals(void **state)
{
    const struct strand *strand = strand_of(state, &curve_helix, &cone);
    struct model_mesh open = mesh_of(state, strand, style_of(ENDS_OPEN, 0.2f));
    assert_int_equal(open.vertex_count, 1632);
    assert_int_equal(open.index_count, 3 * 3040);
    struct model_mesh sealed = mesh_of(state, strand, style_of(ENDS_FLAT, 0.2f));
    assert_int_equal(sealed.vertex_count, 1632 + 2 * (16 + 2));
    assert_int_equal(sealed.index_count, 3 * (3040 + 2 * 16));
    assert_int_equal(mesh_of(state, strand, style_of(ENDS_OPEN, 1000)).vertex_count, 2 * 17);
}

/* A directed edge by its ends' positions, rounded, so that vertices at one place count as one. */
struct edge {
    int32_t from[3], to[3];
};

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct edge));
}

static struct edge edge_of(const struct model_mesh *mesh, int from, int to)
{
    struct edge edge;
    for (int axis = 0; axis < 3; axis++) {
        edge.from[axis] = (int32_t)lroundf(mesh->vertices[mesh->indices[from]].position[axis] * 1e4f);
        edge.to[axis] = (int32_t)lroundf(mesh->vertices[mesh->indices[to]].position[axis] * 1e4f);
    }
    return edge;
}

/* Every edge is walked once each way, and every face agrees with its vertices' normals. Returns the volume.
 */
static double assert_solid(void **state, struct model_mesh mesh)
{
    struct edge *edges = ARENA_ARRAY(*state, struct edge, mesh.index_count);
    for (int i = 0; i < mesh.index_count; i++)
        edges[i] = edge_of(&mesh, i, i % 3 == 2 ? i - 2 : i + 1);
    qsort(edges, mesh.index_count, sizeof *edges, compare_edges);
    double volume = 0;
    for (int i = 0; i < mesh.index_count; i++) {
        int next = i % 3 == 2 ? i - 2 : i + 1, last = i % 3 == 0 ? i + 2 : i - 1;
        struct edge back = edge_of(&mesh, next, i);
        assert_non_null(bsearch(&back, edges, mesh.index_count, sizeof *edges, compare_edges));
        assert_true(i == 0 || compare_edges(&edges[i - 1], &edges[i]) != 0);
        const struct model_vertex *vertex = &mesh.vertices[mesh.indices[i]];
        vec3s a = vector(vertex->position), b = vector(mesh.vertices[mesh.indices[next]].position);
        vec3s c = vector(mesh.vertices[mesh.indices[last]].position);
        vec3s face = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
        assert_true(glms_vec3_dot(glms_vec3_normalize(face), vector(vertex->normal)) > 0.5f);
        volume += glms_vec3_dot(a, face) / 18;
    }
    return volume;
}

static void every_sealed_end_is_watertight_and_faces_out(void **state)
{
    const struct strand *strand = strand_of(state, &curve_helix, &cone);
    double prism = 8 * sin(2 * M_PI / 16) * 0.1 * 0.1 * strand->length;
    assert_float_equal(assert_solid(state, mesh_of(state, strand, style_of(ENDS_FLAT, 0.1f))) / prism, 1,
                       0.005);
    assert_float_equal(assert_solid(state, mesh_of(state, strand, style_of(ENDS_ROUND, 0))) / prism, 1,
                       0.015);
    assert_float_equal(assert_solid(state, mesh_of(state, strand, style_of(ENDS_HOLLOW, 0))) / prism, 0.45,
                       0.02);
    assert_float_equal(assert_solid(state, mesh_of(state, strand, style_of(ENDS_FITTING, 0))) / prism, 0.73,
                       0.03);
}

static void a_closed_curve_needs_no_ends(void **state)
{
    const struct strand *ring = strand_of(state, &curve_ellipse, &(struct ellipse){ 1, 2, 360 });
    struct model_mesh mesh = mesh_of(state, ring, style_of(ENDS_FITTING, 0.1f));
    assert_int_equal(mesh.vertex_count, 98 * 17);
    assert_true(assert_solid(state, mesh) > 0);
}

static void even_rings_are_even_where_the_curve_is_not(void **state)
{
    const struct strand *strand = strand_of(state, &curve_path, &(struct svg_path){ "M0 0C0 0 0 0 8 3" });
    struct mesh_recipe recipe = recipe_of(state, strand, style_of(ENDS_OPEN, 0.25f), INFINITY);
    for (int i = 1; i < recipe.ring_count; i++) {
        float gap = glms_vec3_distance(recipe.rings[i - 1].at.position, recipe.rings[i].at.position);
        assert_float_equal(gap, strand->length / (recipe.ring_count - 1), 1e-3);
        assert_float_equal(recipe.rings[i].along - recipe.rings[i - 1].along, gap, 1e-3);
    }
}

static void growing_leaves_rings_in_place(void **state)
{
    const struct strand *strand = strand_of(state, &curve_helix, &cone);
    struct mesh_recipe whole = recipe_of(state, strand, style_of(ENDS_OPEN, 0), INFINITY);
    struct mesh_recipe part = recipe_of(state, strand, style_of(ENDS_OPEN, 0), 7.7f);
    assert_in_range(part.ring_count, 10, whole.ring_count - 10);
    assert_memory_equal(part.rings, whole.rings, sizeof *part.rings * (part.ring_count - 1));
    assert_float_equal(part.rings[part.ring_count - 1].at.distance, 7.7f, 1e-6);
}

/* Otherwise a thin tube's long segments would cut the corner. */
static void rings_stand_on_both_sides_of_a_corner(void **state)
{
    const struct strand *strand = strand_of(state, &curve_path, &(struct svg_path){ "M0 0H7.3V9" });
    struct mesh_recipe recipe = recipe_of(state, strand, style_of(ENDS_OPEN, 0), INFINITY);
    bool arriving = false, leaving = false;
    for (const struct ring *ring = recipe.rings; ring < recipe.rings + recipe.ring_count; ring++) {
        bool at_corner = glms_vec3_distance(ring->at.position, (vec3s){ { 7.3f, 0, 0 } }) < 1e-5f;
        arriving |= at_corner && ring->at.tangent.x > 0.9999f;
        leaving |= at_corner && ring->at.tangent.y < -0.9999f;
    }
    assert_true(arriving && leaving);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_the_originals),
        cmocka_unit_test(every_sealed_end_is_watertight_and_faces_out),
        cmocka_unit_test(a_closed_curve_needs_no_ends),
        cmocka_unit_test(even_rings_are_even_where_the_curve_is_not),
        cmocka_unit_test(growing_leaves_rings_in_place),
        cmocka_unit_test(rings_stand_on_both_sides_of_a_corner),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
