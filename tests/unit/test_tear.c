/* The geometry of a tear, which needs no GL. */
#include "effects/tear/contour.h"
#include "effects/tear/curl.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { WIDTH = 301, HEIGHT = 203 };

/* The original's 1.53 radians for each picture width. */
static const float ORIGINAL_RATE = 87.66F;

struct scene {
    struct arena *arena;
    struct tear tear;
    struct image source;
    struct stage stage;
    struct tear_layout layout;
    struct tear_field field;
    struct tear_flap flap;
    struct tear_curl_plan plan;
};

static int set_up(void **state)
{
    struct arena *arena = arena_new();
    struct scene *scene = *state = ARENA_NEW(arena, struct scene);
    scene->arena = arena;
    scene->tear = (struct tear){ .position = { 0.5F, 0.5F },
                                 .width = 0.36F,
                                 .radius = 0.036F,
                                 .rate = ORIGINAL_RATE,
                                 .rim = 0.02F,
                                 .roughness = 1 };
    scene->source = (struct image){ WIDTH, HEIGHT, arena_alloc(arena, (size_t)WIDTH * HEIGHT * 4) };
    memset(scene->source.pixels, 255, image_size(&scene->source));
    scene->stage = (struct stage){ .arena = arena,
                                   .width = WIDTH,
                                   .height = HEIGHT,
                                   .source = &scene->source,
                                   .picture = { 0, 0, WIDTH, HEIGHT } };
    return 0;
}

static int tear_down(void **state)
{
    arena_free(((struct scene *)*state)->arena);
    return 0;
}

static void plan(struct scene *scene)
{
    scene->layout = tear_layout_of(&scene->tear, &scene->stage);
    scene->field = tear_field_new(&scene->tear, &scene->layout, &scene->stage);
    tear_flap_measure(&scene->flap, &scene->layout, &scene->field, 0, true);
    scene->plan = tear_curl_plan(&scene->tear, &scene->layout, &scene->flap, 0, 0);
}

static struct xyz bend(const struct tear_pose *pose, struct xy flat)
{
    struct xyz bent;
    tear_pose_bend(pose, &flat, 1, &bent);
    return bent;
}

static float distance_between(struct xyz a, struct xyz b)
{
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* Every short piece keeps its length, so there is neither stretch nor a jump between layers. */
static void assert_length_is_kept(const struct scene *scene, float progress, float across)
{
    enum { PIECES = 1500 };
    struct tear_pose pose = tear_curl_pose(&scene->plan, progress);
    float flat_length = pose.anchor - scene->flap.along.from, piece = flat_length / PIECES, length = 0;
    struct xyz last = bend(&pose, (struct xy){ pose.anchor, across });
    for (int i = 1; i <= PIECES; i++) {
        struct xyz next = bend(&pose, (struct xy){ pose.anchor - i * piece, across });
        assert_float_equal(distance_between(last, next), piece, 0.02F * piece);
        assert_true(next.z > -1e-3F);
        length += distance_between(last, next);
        last = next;
    }
    assert_float_equal(length, flat_length, 0.002F * flat_length);
}

static void the_roll_keeps_the_papers_length(void **state)
{
    struct scene *scene = *state;
    const float radii[] = { 0.005F, 0.036F, 0.3F }, progresses[] = { 0.1F, 0.55F, 0.99F };
    for (int i = 0; i < COUNT_OF(radii); i++) {
        scene->tear.radius = radii[i];
        plan(scene);
        for (int j = 0; j < COUNT_OF(progresses); j++) {
            assert_length_is_kept(scene, progresses[j], scene->flap.across.from);
            assert_length_is_kept(scene, progresses[j], scene->flap.across.to);
        }
    }
}

static void the_roll_leaves_the_sheet_at_the_fold(void **state)
{
    struct scene *scene = *state;
    plan(scene);
    struct tear_pose pose = tear_curl_pose(&scene->plan, 0.5F);
    struct xyz bent = bend(&pose, (struct xy){ pose.fold - 0.002F, 0.5F });
    assert_float_equal(bent.x, pose.fold - 0.002F, 1e-5F);
    assert_float_equal(bent.z, 0, 1e-4F);
}

static void a_free_roll_turns_without_growing(void **state)
{
    struct scene *scene = *state;
    scene->stage.width = 3 * WIDTH;
    plan(scene);
    struct tear_pose early = tear_curl_pose(&scene->plan, 0.5F), late = tear_curl_pose(&scene->plan, 0.95F);
    assert_true(early.fold > scene->flap.along.to);
    assert_true(late.fold > early.fold + 1);
    struct interval paper = scene->flap.along;
    for (int i = 0; i <= 20; i++) {
        struct xy flat = { paper.from + (paper.to - paper.from) * i / 20, 0.5F };
        float scale = tear_roll_scale(&early, flat.y);
        struct xyz early_axis = { early.fold, flat.y, scale * early.height };
        struct xyz late_axis = { late.fold, flat.y, scale * early.height };
        /* Half circles stray from a true spiral by about half a gap. */
        assert_float_equal(distance_between(bend(&late, flat), late_axis),
                           distance_between(bend(&early, flat), early_axis), 0.6F * early.gap);
    }
}

static void the_spiral_follows_the_originals_formula(void **state)
{
    struct scene *scene = *state;
    scene->tear.curl = TEAR_SPIRAL;
    scene->tear.mask.choice = TEAR_PAGE;
    plan(scene);
    struct tear_pose pose = tear_curl_pose(&scene->plan, 0.7F);
    float k = 1.53F * HEIGHT / WIDTH;
    for (int i = 0; i <= 10; i++) {
        float d = pose.fold * i / 10;
        struct xyz bent = bend(&pose, (struct xy){ pose.fold - d, 0.3F });
        struct xyz wanted = { pose.fold - d * cosf(k * d), 0.3F, d * sinf(k * d) };
        assert_float_equal(distance_between(bent, wanted), 0, 1e-3F);
    }
}

static void the_flap_starts_where_the_source_is_opaque(void **state)
{
    struct scene *scene = *state;
    scene->tear.mask.choice = TEAR_PAGE;
    for (int y = 0; y < HEIGHT; y++)
        memset(image_at(&scene->source, 0, y), 0, (size_t)100 * 4);
    plan(scene);
    assert_float_equal(scene->flap.along.from * HEIGHT, 100, 1);
    assert_float_equal(scene->flap.along.to * HEIGHT, WIDTH, 1.5F);
}

static void contour_distances_match_a_circles(void **state)
{
    struct scene *scene = *state;
    struct tear_grid grid = { 1, 61, 47, 1 };
    float *values = ARENA_ARRAY(scene->arena, float, tear_grid_count(&grid));
    float *exact = ARENA_ARRAY(scene->arena, float, tear_grid_count(&grid));
    float *distances = ARENA_ARRAY(scene->arena, float, tear_grid_count(&grid));
    for (int y = 0, i = 0; y < grid.rows; y++) {
        for (int x = 0; x < grid.columns; x++, i++) {
            exact[i] = hypotf(x - 25.3F, y - 20.6F) - 14;
            values[i] = CLAMP(0.5F + exact[i], 0, 1);
        }
    }
    float length = tear_contour_distances(&grid, values, 0.5F, distances);
    assert_float_equal(length, 2 * TEAR_PI * 14, 12);
    for (int i = 0; i < tear_grid_count(&grid); i++)
        assert_float_equal(distances[i], exact[i], 0.3F);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_roll_keeps_the_papers_length),           TEST(the_roll_leaves_the_sheet_at_the_fold),
        TEST(a_free_roll_turns_without_growing),          TEST(the_spiral_follows_the_originals_formula),
        TEST(the_flap_starts_where_the_source_is_opaque), TEST(contour_distances_match_a_circles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
