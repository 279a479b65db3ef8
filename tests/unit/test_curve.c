#include "arena_fixture.h"
#include "curve/spine.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Also checks what must hold of every spine. */
static struct spine traced(void **state, const struct curve_type *type, void *fields)
{
    struct spine spine = spine_new(*state);
    spine_trace(&spine, &(struct variant){ &type->schema, fields });
    for (int i = 0; i < spine_node_count(&spine); i++) {
        const struct node *node = &spine_nodes(&spine)[i];
        assert_true(isfinite(glms_vec3_norm(node->position) + node->distance));
        assert_true(fabsf(glms_vec3_norm(node->tangent) - 1) < 1e-4f);
        assert_true(fabsf(glms_vec3_norm(node->normal) - 1) < 1e-4f);
        assert_true(fabsf(glms_vec3_dot(node->tangent, node->normal)) < 1e-4f);
    }
    for (int i = 0; i < spine.strand_count; i++) {
        const struct node *nodes = spine.strands[i].nodes;
        for (int k = 1; k < spine.strands[i].node_count; k++) {
            assert_true(nodes[k].distance >= nodes[k - 1].distance);
            assert_true(glms_vec3_dot(nodes[k].tangent, nodes[k - 1].tangent) > 0.95f);
            assert_true(glms_vec3_dot(nodes[k].normal, nodes[k - 1].normal) > 0.95f);
        }
    }
    return spine;
}

static void lengths_match_the_original(void **state)
{
    struct xyz points[] = { { 1.1738f, 1.0313f, -0.7942f },
                            { 4.7016f, 5.9806f, -0.707f },
                            { 5.1038f, -3.2971f, 0.491f },
                            { -0.5598f, 3.6508f, -0.1184f } };
    assert_float_equal(traced(state, &curve_helix, &(struct helix){ { 1, 1 }, { 2, 2 }, 2, 2 }).length,
                       18.987, 1e-3);
    assert_float_equal(traced(state, &curve_bezier, &(struct bezier){ { points, 4 } }).length, 9.621, 1e-3);
    assert_float_equal(traced(state, &curve_ellipse, &(struct ellipse){ 1, 2, 360 }).length, 9.688, 1e-3);
    assert_float_equal(traced(state, &curve_sine, &(struct sine){ 1, 1, 0, 2 * M_PI }).length, 7.640, 1e-3);
}

/* A helix of even radius has constant speed, and its twist-free frame falls behind at the rate of its
 * torsion. */
static void a_helix_follows_its_formula(void **state)
{
    const double turns = 50, height = 15, lead = height / (2 * M_PI * turns);
    struct spine spine =
        traced(state, &curve_helix, &(struct helix){ { 1, 1 }, { NAN, NAN }, height, turns });
    for (int i = 0; i <= 37; i++) {
        double t = i / 37.0, angle = 2 * M_PI * turns * t;
        struct node node = spine_at(spine.strands, t * spine.length);
        assert_true(glms_vec3_distance(node.position, (vec3s){ { cos(angle), height * t, sin(angle) } }) <
                    2e-3f);
        float inwardness = glms_vec3_dot(node.normal, (vec3s){ { -cos(angle), 0, -sin(angle) } });
        assert_float_equal(inwardness, cos(angle * lead / hypot(1, lead)), 0.03);
    }
}

static void a_closed_knot_has_no_seam(void **state)
{
    struct xyz points[15];
    for (int i = 0; i < COUNT_OF(points); i++) {
        double a = 2 * M_PI * i / COUNT_OF(points);
        points[i] = (struct xyz){ sin(a) + 2 * sin(2 * a), cos(a) - 2 * cos(2 * a), -sin(3 * a) };
    }
    struct hermite knot = { .points = { points, COUNT_OF(points) }, .closed = true };
    const struct strand *strand = traced(state, &curve_hermite, &knot).strands;
    assert_true(strand->closed);
    assert_true(glms_vec3_eqv(strand->nodes[0].normal, strand->nodes[strand->node_count - 1].normal));
    assert_true(glms_vec3_eqv(strand->nodes[0].position, strand->nodes[strand->node_count - 1].position));
}

static void hermite_takes_given_tangents_and_means_the_rest(void **state)
{
    struct xyz points[] = { { 0, 0, 0 }, { 3, 0, 0 }, { 3, 6, 0 } };
    struct hermite_tangents tangents[] = { { { NAN, NAN, NAN }, { 0, 0, 2 } } };
    struct buffer *outline = buffer_new(*state);
    curve_hermite.outline(&(struct hermite){ { points, 3 }, { tangents, 1 }, false }, outline);
    const struct cubic *cubics = (const struct cubic *)outline->data;
    assert_int_equal(outline->size, 2 * sizeof *cubics);
    assert_true(glms_vec3_eqv_eps(cubics[0].points[1], (vec3s){ { 0, 0, 2 } }));
    assert_true(glms_vec3_eqv_eps(cubics[0].points[2], (vec3s){ { 2.5f, -0.5f, 0 } }));
    assert_true(glms_vec3_eqv_eps(cubics[1].points[1], (vec3s){ { 4, 1, 0 } }));
    assert_true(glms_vec3_eqv_eps(cubics[1].points[2], (vec3s){ { 3, 4, 0 } }));
}

static void awkward_curves_keep_sound_frames(void **state)
{
    struct xyz repeated[] = { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 1 }, { 0, 0, 1 }, { 0, 0, 3 }, { 0, 0, 3 } };
    assert_float_equal(traced(state, &curve_hermite, &(struct hermite){ .points = { repeated, 6 } }).length,
                       3, 1e-5);
    assert_float_equal(traced(state, &curve_bezier, &(struct bezier){ { repeated, 4 } }).length, 1, 1e-5);
    assert_float_equal(traced(state, &curve_helix, &(struct helix){ { 0, 0 }, { 0, 0 }, 2, 4 }).length, 2,
                       1e-5);
    assert_float_equal(traced(state, &curve_ellipse, &(struct ellipse){ 0, 2, 360 }).length, 8, 1e-3);
    assert_float_equal(traced(state, &curve_path, &(struct svg_path){ "M0 0h5h-3v4" }).length, 12, 1e-5);
    assert_int_equal(traced(state, &curve_path, &(struct svg_path){ "M0 0C9 9 0 9 9 0" }).strand_count, 1);
}

static void each_subpath_with_length_is_a_strand(void **state)
{
    struct spine spine = traced(state, &curve_path, &(struct svg_path){ "M0 0h3v4zM9 9zM5 5M7 7v2" });
    assert_int_equal(spine.strand_count, 2);
    assert_true(spine.strands[0].closed && !spine.strands[1].closed);
    assert_float_equal(spine.strands[1].start, 12, 1e-5);
    assert_float_equal(spine_at(&spine.strands[1], 2).position.y, -9, 1e-5);
    assert_true(
        curve_measure(&(struct variant){ &curve_path.schema, &(struct svg_path){ "M9 9l0 0z" } }).length ==
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_match_the_original),
        cmocka_unit_test(a_helix_follows_its_formula),
        cmocka_unit_test(a_closed_knot_has_no_seam),
        cmocka_unit_test(hermite_takes_given_tangents_and_means_the_rest),
        cmocka_unit_test(awkward_curves_keep_sound_frames),
        cmocka_unit_test(each_subpath_with_length_is_a_strand),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
