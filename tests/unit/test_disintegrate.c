/* The parts of disintegrate that need no GL: the grain grid, the cutters, the order, the roster and the sums.
 */
#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/cut.h"
#include "effects/disintegrate/grid.h"
#include "effects/disintegrate/haze.h"
#include "effects/disintegrate/roster.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { WIDTH = 151, HEIGHT = 103 };

struct bench {
    struct disintegrate params;
    struct image source;
    struct adjustments adjustments;
    struct stage stage;
    struct site site;
    struct buffer *pieces;
};

static void paint(struct bench *bench, struct rect area, uint32_t color)
{
    for (int y = area.y; y < LESSER(area.y + area.height, HEIGHT); y++)
        for (int x = area.x; x < LESSER(area.x + area.width, WIDTH); x++)
            memcpy(image_at(&bench->source, x, y), &color, sizeof color);
}

/* Random opaque colours in square blocks, the first of which starts at `offset`. */
static void paint_blocks(struct bench *bench, int side, int offset)
{
    for (int y = offset; y < HEIGHT; y += side)
        for (int x = offset; x < WIDTH; x += side)
            paint(bench, (struct rect){ x, y, side, side }, hash_cell(x, y, 1) | 0xff000000U);
}

static int set_up(void **state)
{
    struct arena *arena = arena_new();
    struct bench *bench = *state = ARENA_NEW(arena, struct bench);
    bench->params =
        (struct disintegrate){ .center = { NAN, NAN }, .shape = SHAPE_SQUARE, .rag_size = 0.125F };
    bench->source = (struct image){ WIDTH, HEIGHT, arena_alloc(arena, (size_t)WIDTH * HEIGHT * 4) };
    bench->pieces = buffer_new(arena);
    bench->stage = (struct stage){ .arena = arena,
                                   .width = WIDTH,
                                   .height = HEIGHT,
                                   .source = &bench->source,
                                   .picture = { 0, 0, WIDTH, HEIGHT },
                                   .grid_step = { 1, 1 },
                                   .adjustments = &bench->adjustments };
    return 0;
}

static int tear_down(void **state)
{
    arena_free(((struct bench *)*state)->stage.arena);
    return 0;
}

static const struct site *survey(struct bench *bench)
{
    bench->site = site_survey(&bench->params, &bench->stage);
    bench->pieces->size = 0;
    return &bench->site;
}

static int piece_count(const struct bench *bench)
{
    return (int)(bench->pieces->size / sizeof(struct piece));
}

static const struct piece *piece_at(const struct bench *bench, int index)
{
    return (const struct piece *)bench->pieces->data + index;
}

/* Fails if a pixel lies in no piece, and returns how many lie in several. */
static int overlaps_of_cover(const struct bench *bench)
{
    int *hits = ARENA_ARRAY(bench->stage.arena, int, WIDTH *HEIGHT), overlaps = 0;
    for (int i = 0; i < piece_count(bench); i++) {
        int y, bottom;
        for (cut_rows(&bench->site, piece_at(bench, i), &y, &bottom); y < bottom; y++) {
            struct pixel_run run = cut_run(&bench->site, piece_at(bench, i), y);
            for (int x = run.left; x < run.right; x++)
                hits[y * WIDTH + x]++;
        }
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        assert_true(hits[i] > 0);
        overlaps += hits[i] > 1;
    }
    return overlaps;
}

static void the_site_is_what_is_visible(void **state)
{
    struct bench *bench = *state;
    paint(bench, (struct rect){ 20, 30, 10, 10 }, 0xffffffffU);
    paint(bench, (struct rect){ 60, 50, 30, 10 }, 0xffffffffU);
    const struct site *site = survey(bench);
    assert_memory_equal(&site->visible, (&(struct rect){ 20, 30, 70, 30 }), sizeof site->visible);
    assert_float_equal(site->center.x, (25 + 3 * 75) / 4.0, 1e-3);
    assert_float_equal(site->center.y, (35 + 3 * 55) / 4.0, 1e-3);

    bench->stage.source_is_animated = true;
    assert_memory_equal(&survey(bench)->visible, &bench->stage.picture, sizeof site->visible);
}

static void enlarged_pixel_art_is_recognised(void **state)
{
    struct bench *bench = *state;
    paint_blocks(bench, 5, 3);
    const struct site *site = survey(bench);
    assert_true(site->pixel_art);
    assert_float_equal(site->grain_size.x, 5, 0);
    assert_int_equal((int)site->grain_origin.x % 5, 3);
    assert_int_equal((int)site->grain_origin.y % 5, 3);

    bench->params.grain = 11.0F / HEIGHT;
    assert_float_equal(survey(bench)->grain_size.y, 10, 0);
}

static void other_pictures_are_not_taken_for_pixel_art(void **state)
{
    struct bench *bench = *state;
    paint_blocks(bench, 1, 0);
    assert_false(survey(bench)->pixel_art);
    bench->stage.grid_step = (struct xy){ 1.0F / 6, 1.0F / 6 };
    assert_float_equal(survey(bench)->grain_origin.x, 0, 0);
    bench->stage.grid_step = (struct xy){ 1, 1 };
    paint_blocks(bench, 50, 0);
    assert_false(survey(bench)->pixel_art);
}

static void squares_and_bars_cover_each_pixel_once(void **state)
{
    struct bench *bench = *state;
    paint_blocks(bench, 1, 0);
    const float grains[] = { 0, 0.0115F, 0.07F, 0.5F };
    for (int i = 0; i < 2 * COUNT_OF(grains); i++) {
        bench->params.shape = i % 2 ? SHAPE_BAR : SHAPE_SQUARE;
        bench->params.grain = grains[i / 2];
        cut_grid(survey(bench), bench->pieces);
        assert_int_equal(overlaps_of_cover(bench), 0);
    }
}

static void shards_neither_gape_nor_fold(void **state)
{
    struct bench *bench = *state;
    paint_blocks(bench, 1, 0);
    bench->params.shape = SHAPE_SHARD;
    const float grains[] = { 0.02F, 0.14F, 0.5F };
    for (uint32_t seed = 0; seed < 30; seed++) {
        bench->stage.seed = seed;
        bench->params.grain = grains[seed % COUNT_OF(grains)];
        bench->params.center = seed % 2 ? (struct xy){ -1, 2 } : (struct xy){ 0.5F, 0.5F };
        cut_shards(survey(bench), bench->pieces);
        overlaps_of_cover(bench);
        /* A mesh whose triangles all wind one way does not fold over itself. */
        for (int i = 0; i < piece_count(bench); i++) {
            const struct piece *shard = piece_at(bench, i);
            assert_true(shard->a.x * shard->b.y > shard->a.y * shard->b.x);
        }
    }
}

static void a_bar_is_a_run_of_one_colour(void **state)
{
    struct bench *bench = *state;
    bench->params.shape = SHAPE_BAR;
    paint(bench, (struct rect){ 10, 7, 31, 1 }, 0xff0000ffU);
    paint(bench, (struct rect){ 41, 7, 12, 1 }, 0xff00ff00U);
    paint(bench, (struct rect){ 60, 7, 45, 1 }, 0xff00ff00U);
    cut_grid(survey(bench), bench->pieces);
    const int starts[] = { 10, 41, 60 }, lengths[] = { 31, 12, 45 };
    assert_int_equal(piece_count(bench), COUNT_OF(starts));
    for (int i = 0; i < COUNT_OF(starts); i++) {
        assert_int_equal((int)piece_at(bench, i)->corner.x, starts[i]);
        assert_int_equal((int)piece_at(bench, i)->a.x, lengths[i]);
    }
}

static void an_animated_source_is_cut_by_its_first_frame(void **state)
{
    struct bench *bench = *state;
    bench->params.shape = SHAPE_BAR;
    bench->stage.source_is_animated = true;
    paint(bench, (struct rect){ 10, 7, 120, 1 }, 0xff0000ffU);
    cut_grid(survey(bench), bench->pieces);
    assert_int_equal(overlaps_of_cover(bench), 0);
    int runs = 0;
    for (int i = 0; i < piece_count(bench); i++) {
        const struct piece *bar = piece_at(bench, i);
        runs += bar->corner.x == 10 && bar->corner.y == 7 && bar->a.x == 120;
        assert_true(bar->a.x < WIDTH);
    }
    assert_int_equal(runs, 1);
}

static void every_order_runs_from_0_to_1(void **state)
{
    struct bench *bench = *state;
    paint(bench, (struct rect){ 20, 30, 90, 50 }, 0xffffffffU);
    bench->params.raggedness = 0.3F;
    bench->params.pace = 0.5F;
    for (int order = ORDER_DOWN; order <= ORDER_VEINS; order++) {
        bench->params.order.choice = order;
        uint32_t words[90 * 50];
        order_bake(survey(bench), 0.5F, 0, words);
        float least = 1, most = 0;
        for (int i = 0; i < 90 * 50; i++) {
            least = fminf(least, 2 * order_time(words[i]));
            most = fmaxf(most, 2 * order_time(words[i]));
        }
        assert_float_equal(least, 0, 1e-3);
        assert_float_equal(most, 1, 1e-3);
    }
}

static void a_grid_of_any_pitch_follows_a_slope(void **state)
{
    struct bench *bench = *state;
    const struct site *site = survey(bench);
    float above[2 * WIDTH], below[2 * WIDTH],
        *row = ARENA_ARRAY(bench->stage.arena, float, grid_row_room(site));
    for (int shift = 0; shift < 6; shift++) {
        struct grid grid = grid_new(bench->stage.arena, site, shift);
        for (int i = 0; i < grid.columns; i++) {
            above[i] = i << grid.shift;
            below[i] = (i + 3) << grid.shift;
        }
        int y = (1 << grid.shift) - 1;
        grid_read_row(&grid, above, below, y, row);
        for (int x = 0; x < WIDTH; x++)
            assert_float_equal(row[x], x + 3 * y, 1e-3);
    }
}

/* The front crosses the rows in the first half, and each lives for a quarter. */
static void the_roster_lists_each_living_particle_once(void **state)
{
    enum { COPIES = 3, ROOM = 5 * ROSTER_GROUP, HOME_BITS = 8 };
    struct bench *bench = *state;
    paint_blocks(bench, 1, 0);
    bench->params.shape = SHAPE_POWDER;
    bench->params.lifetime = bench->params.linger = 0.5F;
    struct schedule schedule;
    struct error error;
    assert_true(schedule_bake(survey(bench), true, &schedule, &error));
    struct roster roster = { &bench->site, &schedule, { COPIES, 0.5F, HOME_BITS }, .progress = 0.4F };
    struct roster_particle list[ROOM];
    int listed[HEIGHT][WIDTH] = { 0 };
    for (int count; (count = roster_list(&roster, ROOM, list)) > 0;)
        for (int i = 0; i < count; i++)
            listed[list[i].home >> (16 + HOME_BITS)][(list[i].home & 0xffff) >> HOME_BITS] +=
                list[i].color != 0;
    for (int y = 0; y < HEIGHT; y++) {
        float age = roster.progress - 0.5F * y / (HEIGHT - 1), from_either_end = fminf(age, 0.25F - age);
        for (int x = 0; x < WIDTH && fabsf(from_either_end) > 0.01F; x++)
            assert_int_equal(listed[y][x], from_either_end > 0 ? COPIES : 0);
    }
}

static void the_blur_keeps_the_amount_and_empties_the_grid(void **state)
{
    struct bench *bench = *state;
    struct haze_blur blur = haze_blur_new(&bench->stage, 0, 2);
    blur.grid.full = 2550;
    haze_blur_aim(&blur, (struct xy){ 0.6F, 0.8F }, 2, 1);
    struct sum *cells = ARENA_ARRAY(bench->stage.arena, struct sum, blur.grid.end);
    cells[blur.grid.corner + 20 * blur.grid.pitch + SUMS_BLOCK] =
        (struct sum){ 9000, 3000 | 9000U << SUM_BITS };
    haze_blur_run(&blur, cells);
    int totals[4] = { 0 };
    for (size_t i = 0; i < image_size(&blur.haze.image); i++)
        totals[i % 4] += blur.haze.image.pixels[i];
    const int expected[] = { 900, 0, 300, 900 };
    for (int c = 0; c < 4; c++)
        assert_float_equal(totals[c], expected[c], 10);
    for (int i = 0; i < blur.grid.end; i += SUMS_BLOCK)
        assert_true(sums_block_is_empty(cells + i));
}

/* As land in splat.glsl does it, for cell 0. Returns the carry, or 0. */
static uint32_t add_packed(struct sum *cell, const uint8_t color[4])
{
    uint32_t carry = 0;
    for (int low = 0; low < 4; low += 2) {
        uint32_t *word = low ? &cell->blue_alpha : &cell->red_green, before = *word;
        *word += color[low] | (uint32_t)color[low + 1] << 16;
        carry |= (((before & SUM_MASK) + color[low]) >> 16 | (uint32_t)(*word < before) << 1) << low;
    }
    return carry;
}

enum { PILE = 100000 };

/* A third of the pile is one colour and the rest another. `step` is prime to PILE, and shuffles it. */
static struct sum pile_up(int step)
{
    static const uint8_t colors[2][4] = { { 255, 0, 90, 255 }, { 0, 120, 90, 255 } };
    uint32_t carries[PILE / 64];
    size_t count = 0;
    struct sum cell = { 0 };
    for (int i = 0; i < PILE; i++) {
        uint32_t carry = add_packed(&cell, colors[i * step % PILE >= PILE / 3]);
        if (carry)
            carries[count++] = carry;
    }
    sums_settle(&cell, carries, count);
    return cell;
}

static void a_pile_has_the_mean_colour_in_any_order(void **state)
{
    (void)state;
    struct sum in_turn = pile_up(1), shuffled = pile_up(7919);
    assert_memory_equal(&in_turn, &shuffled, sizeof in_turn);
    struct sum block[SUMS_BLOCK] = { in_turn };
    struct sums_grid grid = sums_speck_grid(1, 1, 1);
    grid.full = 255;
    uint8_t pixel[4] = { 0 };
    sums_lay_specks(block, &grid, 0, &(struct image){ 1, 1, pixel });
    assert_true(sums_block_is_empty(block));
    assert_memory_equal(pixel, ((uint8_t[]){ 85, 80, 90, 255 }), sizeof pixel);
}

int main(void)
{
#define WITH_BENCH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        WITH_BENCH(the_site_is_what_is_visible),
        WITH_BENCH(enlarged_pixel_art_is_recognised),
        WITH_BENCH(other_pictures_are_not_taken_for_pixel_art),
        WITH_BENCH(squares_and_bars_cover_each_pixel_once),
        WITH_BENCH(shards_neither_gape_nor_fold),
        WITH_BENCH(a_bar_is_a_run_of_one_colour),
        WITH_BENCH(an_animated_source_is_cut_by_its_first_frame),
        WITH_BENCH(every_order_runs_from_0_to_1),
        WITH_BENCH(a_grid_of_any_pitch_follows_a_slope),
        WITH_BENCH(the_roster_lists_each_living_particle_once),
        WITH_BENCH(the_blur_keeps_the_amount_and_empties_the_grid),
        cmocka_unit_test(a_pile_has_the_mean_colour_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
