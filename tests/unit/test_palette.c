/* Choosing a palette and dithering to it. */
#include "encode/dither.h"
#include "encode/palette_space.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SIDE = 128, PIXELS = SIDE * SIDE, ONE_BIT = 2, ANY_ALPHA = 0 };

typedef uint32_t painter(int x, int y);

/* A picture, and what it looks like through its palette. */
struct trial {
    struct palette palette;
    uint32_t given[SIDE][SIDE], shown[SIDE][SIDE];
};

static void run(struct trial *trial, painter *paint, int colors, int alpha_levels, int quality)
{
    for (int at = 0; at < PIXELS; at++)
        trial->given[at / SIDE][at % SIDE] = paint(at % SIDE, at / SIDE);
    struct image image = { SIDE, SIDE, (uint8_t *)trial->given };
    palette_of_image(&image, colors, alpha_levels, &trial->palette);
    struct arena *arena = arena_new();
    uint8_t indices[PIXELS];
    dither_map(dither_new(arena, &trial->palette, quality), &image, (struct rect){ 0, 0, SIDE, SIDE },
               indices);
    for (int at = 0; at < PIXELS; at++) {
        assert_in_range(indices[at], 0, trial->palette.count - 1);
        trial->shown[at / SIDE][at % SIDE] = pixel_load(trial->palette.entries[indices[at]], 0);
    }
    arena_free(arena);
}

static uint32_t rgba(int red, int green, int blue, int alpha)
{
    return alpha ? pixel_load((uint8_t[]){ red, green, blue, alpha }, 0) : 0;
}

/* Of the 8 x 8 block at (left, top): the mean of one channel as shown, less its mean as given. */
static double block_bias(const struct trial *trial, int left, int top, uint32_t (*channel)(uint32_t))
{
    double sum = 0;
    for (int y = top; y < top + 8; y++)
        for (int x = left; x < left + 8; x++)
            sum += (double)channel(trial->shown[y][x]) - channel(trial->given[y][x]);
    return sum / 64;
}

static uint32_t close_colors(int x, int y)
{
    return x == 77 && y == 91 ? rgba(9, 9, 9, 255) : rgba((x + y * SIDE) % 254, 100, 100, 255);
}

static uint32_t rainbow_on_paper(int x, int y)
{
    return y < 64 ? rgba(x * 2, y * 4, 255 - x, 255) : rgba(241, 243, 247, 255);
}

static uint32_t grey_ramp(int x, int y)
{
    (void)y;
    return rgba(x * 2, x * 2, x * 2, 255);
}

static uint32_t fading_rainbow(int x, int y)
{
    return rgba(y * 2, 255 - y, 80, LESSER(x * 3, 255));
}

static uint32_t soft_edged_disc(int x, int y)
{
    double coverage = 40.5 - hypot(x - 64, y - 64);
    return rgba(200, 30, 30, (int)(CLAMP(coverage, 0, 1) * 255));
}

static uint32_t nothing(int x, int y)
{
    return rgba(x, y, 0, 0);
}

static void colors_that_fit_are_all_exact(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, close_colors, 0, ONE_BIT, 80);
    assert_memory_equal(trial->shown, trial->given, sizeof trial->given);
}

static void a_flat_background_stays_exact_beside_many_colors(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, rainbow_on_paper, 32, ONE_BIT, 100);
    assert_int_equal(trial->palette.count, 32);
    assert_memory_equal(trial->shown[64], trial->given[64], sizeof trial->given / 2);
}

static double banding(struct trial *trial, int quality)
{
    run(trial, grey_ramp, 5, ONE_BIT, quality);
    double worst = 0;
    for (int x = 16; x < SIDE - 24; x++)
        worst = fmax(worst, fabs(block_bias(trial, x, 8, pixel_green)));
    return worst;
}

/* The four greys are 64 apart, and colours within 5 of one are left undithered. */
static void dithering_removes_bands_as_quality_rises(void **trial_pointer)
{
    assert_true(banding(*trial_pointer, 100) < 8);
    assert_true(banding(*trial_pointer, 1) > 20);
}

static void translucent_entries_come_first_and_follow_alpha(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, fading_rainbow, 0, ANY_ALPHA, 80);
    for (int entry = 0; entry < trial->palette.count; entry++)
        assert_int_equal(trial->palette.entries[entry][3] < 255, entry < trial->palette.translucent_count);
    for (int y = 0; y < SIDE; y++) {
        assert_int_equal(trial->shown[y][0], 0);
        for (int x = 85; x < SIDE; x++)
            assert_int_equal(pixel_alpha(trial->shown[y][x]), 255);
    }
    for (int x = 0; x < SIDE; x += 8)
        assert_true(fabs(block_bias(trial, x, 40, pixel_alpha)) < 8);
}

static void one_bit_alpha_screens_a_veil(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, fading_rainbow, 0, ONE_BIT, 80);
    assert_int_equal(trial->palette.translucent_count, 1);
    /* A plain threshold is off by over 100 near the middle. */
    for (int x = 0; x < SIDE; x += 8)
        assert_true(fabs(block_bias(trial, x, 40, pixel_alpha)) < 50);
}

static void one_bit_alpha_keeps_an_outline_clean(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, soft_edged_disc, 0, ONE_BIT, 80);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            assert_in_range(abs((int)pixel_alpha(trial->shown[y][x]) - (int)pixel_alpha(trial->given[y][x])),
                            0, 150);
}

static void the_least_palettes_work(void **trial_pointer)
{
    struct trial *trial = *trial_pointer;
    run(trial, nothing, 0, ANY_ALPHA, 80);
    assert_int_equal(trial->palette.count, 2);
    assert_memory_equal(trial->shown, trial->given, sizeof trial->given);
    run(trial, fading_rainbow, 2, ANY_ALPHA, 80);
    assert_int_equal(trial->palette.count, 2);
    assert_int_equal(pixel_alpha(trial->shown[0][SIDE - 1]), 255);
}

static int open_trial(void **trial)
{
    *trial = malloc(sizeof(struct trial));
    return *trial == NULL;
}

static int close_trial(void **trial)
{
    free(*trial);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colors_that_fit_are_all_exact),
        cmocka_unit_test(a_flat_background_stays_exact_beside_many_colors),
        cmocka_unit_test(dithering_removes_bands_as_quality_rises),
        cmocka_unit_test(translucent_entries_come_first_and_follow_alpha),
        cmocka_unit_test(one_bit_alpha_screens_a_veil),
        cmocka_unit_test(one_bit_alpha_keeps_an_outline_clean),
        cmocka_unit_test(the_least_palettes_work),
    };
    return cmocka_run_group_tests(tests, open_trial, close_trial);
}
