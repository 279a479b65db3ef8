#include "curve/path.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct buffer parsed(const char *data)
{
    struct buffer cubics = { 0 };
    struct error error = { 0 };
    if (!path_parse(data, &cubics, &error))
        fail_msg("%s: %s", data, error.detail);
    return cubics;
}

static int count_of(const struct buffer *cubics)
{
    return (int)(cubics->size / sizeof(struct cubic));
}

static struct cubic piece(const struct buffer *cubics, int index)
{
    struct cubic cubic = { 0 };
    assert_true(index < count_of(cubics));
    if (cubics->data)
        cubic = ((const struct cubic *)cubics->data)[index];
    return cubic;
}

static void spellings_agree(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        { "M1 2 L4 6 L0 6", "m1,2 3,4-4,0" },
        { "M1 2 L5 2 L5 7 L1 2", "M1 2H5V7Z" },
        { "M1 2 L5 2 L5 7 L1 2", "\r\n\tM 1, 2\nh4 v5 z\n" },
        { "M0.5 0.5 L-0.25 100 L10 0.02", "M.5.5L-.25+1e2 1.E1 2e-2" },
        { "M0 0 C1 1 2 1 3 0 C4 -1 5 -1 6 0", "M0 0c1 1 2 1 3 0s2-1 3 0" },
        { "M0 0 Q1 2 2 0 Q3 -2 4 0 Q5 2 6 0", "M0 0q1 2 2 0t2 0 2 0" },
        { "M0 0 C2 4 4 4 6 0", "M0 0Q3 6 6 0" },
        { "M0 0 Q1 2 2 0 C2 0 3 1 4 0", "M0 0Q1 2 2 0S3 1 4 0" },
        { "M0 0 C1 1 2 1 3 0 Q3 0 5 0", "M0 0C1 1 2 1 3 0T5 0" },
        { "M0 0 A5 5 0 1 0 6 0", "M0 0a5 5 0 106 0" },
        { "M0 0 A3 3 0 0 1 6 0", "M0 0A-1 1 0 0 1 6 0" },
        { "M0 0 L6 0", "M0 0A0 5 0 0 1 6 0" },
        { "M1 1 L3 1 L1 1 M1 1 L1 4", "M1 1h2zv3" },
        { "M1 1 L3 1 L1 1 M2 2 L2 4", "M1 1h2zm1 1v2" },
    };
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        struct buffer plain = parsed(pairs[i][0]), terse = parsed(pairs[i][1]);
        assert_int_equal(count_of(&plain), count_of(&terse));
        for (int k = 0; k < count_of(&plain); k++) {
            assert_int_equal(piece(&plain, k).detached, piece(&terse, k).detached);
            for (int p = 0; p < 4; p++)
                if (glms_vec3_distance(piece(&plain, k).points[p], piece(&terse, k).points[p]) > 1e-5f)
                    fail_msg("%s differs from %s", pairs[i][1], pairs[i][0]);
        }
        buffer_free(&plain);
        buffer_free(&terse);
    }
}

/* From (0, 0) to (6, 0) with radius 5, the centre lies 4 above or below. SVG's y points down, and ours up. */
static void flags_choose_among_four_arcs(void **state)
{
    (void)state;
    static const struct {
        const char *data;
        float centre_y, furthest_y;
    } arcs[] = {
        { "M0 0A5 5 0 0 0 6 0", 4, -1 },
        { "M0 0A5 5 0 0 1 6 0", -4, 1 },
        { "M0 0A5 5 0 1 0 6 0", -4, -9 },
        { "M0 0A5 5 0 1 1 6 0", 4, 9 },
    };
    for (int i = 0; i < COUNT_OF(arcs); i++) {
        struct buffer cubics = parsed(arcs[i].data);
        float furthest = 0;
        for (int step = 0; step < count_of(&cubics) * 8; step++) {
            struct cubic cubic = piece(&cubics, step / 8);
            vec3s point = cubic_position(&cubic, step % 8 / 8.0f);
            assert_float_equal(hypotf(point.x - 3, point.y - arcs[i].centre_y), 5, 1e-4);
            furthest = fabsf(point.y) > fabsf(furthest) ? point.y : furthest;
        }
        assert_float_equal(furthest, arcs[i].furthest_y, 1e-3);
        buffer_free(&cubics);
    }
}

static void an_arc_turns_with_its_axis(void **state)
{
    (void)state;
    struct buffer cubics = parsed("M3 4A5 1 53.130102 0 1 -3 -4");
    for (int i = 0; i < count_of(&cubics); i++) {
        struct cubic cubic = piece(&cubics, i);
        vec3s point = cubic_position(&cubic, 0.5f);
        float major = 0.6f * point.x - 0.8f * point.y, minor = 0.8f * point.x + 0.6f * point.y;
        assert_float_equal(hypotf(major / 5, minor), 1, 1e-3);
    }
    assert_int_equal(count_of(&cubics), 4);
    buffer_free(&cubics);
}

static void expect_refusal(const char *data, const char *cause)
{
    struct buffer cubics = { 0 };
    struct error error = { 0 };
    assert_false(path_parse(data, &cubics, &error));
    assert_int_equal(error.code, ERROR_INVALID_VALUE);
    if (!strstr(error.detail, cause))
        fail_msg("\"%s\" does not say \"%s\"", error.detail, cause);
    buffer_free(&cubics);
}

static void faults_are_named_and_placed(void **state)
{
    (void)state;
    expect_refusal("", "ends where M");
    expect_refusal("<svg><path d='M0 0'/></svg>", "d attribute");
    expect_refusal("M0 0 L1", "ends where a number");
    expect_refusal("M0 0 X1 1", "\"X1 1\" at character 6");
    expect_refusal("M0 0 L1 1 Z 2 2", "character 13");
    expect_refusal("M0 0 A1 1 0 2 0 1 1", "flag");
    expect_refusal("M0 0 L1e999 0", "million");
    expect_refusal("M0 0 Linf 0", "a number");
    expect_refusal("M0 0 L0x10 0", "a number");
    expect_refusal("M0 0 L. 0", "a number");
}

static void commands_are_limited(void **state)
{
    (void)state;
    struct buffer data = { 0 };
    buffer_printf(&data, "m0 0");
    for (int i = 1; i < PATH_MOST_COMMANDS; i++)
        buffer_printf(&data, " 1 1");
    struct buffer cubics = parsed(buffer_text(&data));
    assert_int_equal(count_of(&cubics), PATH_MOST_COMMANDS - 1);
    buffer_printf(&data, "z");
    expect_refusal(buffer_text(&data), "more than 10000 commands");
    buffer_free(&cubics);
    buffer_free(&data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_agree),
        cmocka_unit_test(flags_choose_among_four_arcs),
        cmocka_unit_test(an_arc_turns_with_its_axis),
        cmocka_unit_test(faults_are_named_and_placed),
        cmocka_unit_test(commands_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
