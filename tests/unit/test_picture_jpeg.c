/* Skimming a JPEG's scan, against libjpeg's own entropy decoder. */
#include "arena_fixture.h"
#include "jpeg_comparison.h"

#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { WIDTH = 203, HEIGHT = 85, MOST_CHANNELS = 4 };

struct recipe {
    J_COLOR_SPACE space;
    int channels, across, down; /* the last two are the first channel's sampling */
    int quality, restart_interval;
    bool own_codes;
};

static const struct recipe recipes[] = {
    { JCS_RGB, 3, 2, 2, 85, 0, false },       { JCS_RGB, 3, 2, 1, 95, 13, true },
    { JCS_RGB, 3, 1, 1, 100, 0, false },      { JCS_RGB, 3, 4, 2, 100, 1, true },
    { JCS_RGB, 3, 1, 2, 10, 3, true },        { JCS_GRAYSCALE, 1, 1, 1, 98, 0, true },
    { JCS_GRAYSCALE, 1, 2, 2, 50, 7, false }, { JCS_CMYK, 4, 1, 1, 90, 0, false },
};

/* Flat on the left and ever noisier to the right, so that blocks run from empty to full. */
static struct bytes encode(struct arena *arena, struct recipe recipe)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = { .err = jpeg_std_error(&errors) };
    uint8_t *file = NULL, row[WIDTH * MOST_CHANNELS];
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file, &size);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = recipe.channels;
    jpeg.in_color_space = recipe.space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, recipe.quality, TRUE);
    jpeg.comp_info->h_samp_factor = recipe.across;
    jpeg.comp_info->v_samp_factor = recipe.down;
    jpeg.restart_interval = recipe.restart_interval;
    jpeg.optimize_coding = recipe.own_codes;
    jpeg_start_compress(&jpeg, TRUE);
    for (unsigned y = 0, seed = 1; y < HEIGHT; y++) {
        for (int i = 0; i < WIDTH * recipe.channels; i++)
            row[i] = y * 2 + rand_r(&seed) % (1 << i / recipe.channels * 9 / WIDTH);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){ row }, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    arena_defer(arena, free, file);
    return (struct bytes){ file, size };
}

static void sound_files_give_the_same_pixels(void **state)
{
    for (int i = 0; i < COUNT_OF(recipes); i++)
        for (int shrink = 2; shrink <= DCTSIZE; shrink *= 2)
            assert_int_equal(compare_skimming(*state, encode(*state, recipes[i]), shrink), SKIMMING_AGREES);
}

static void damage_is_left_to_libjpeg(void **state)
{
    int outcomes[SKIMMING_DIFFERS + 1] = { 0 };
    unsigned seed = 1;
    for (int i = 0; i < 20 * COUNT_OF(recipes); i++) {
        struct bytes file = encode(*state, recipes[i % COUNT_OF(recipes)]);
        ((uint8_t *)file.data)[file.size - 3 - rand_r(&seed) % (file.size / 2)] ^= 1 << i % 7;
        outcomes[compare_skimming(*state, file, 4)]++;
        file.size -= 3 + i;
        assert_int_equal(compare_skimming(*state, file, 4), SKIMMING_STOPS);
    }
    assert_true(outcomes[SKIMMING_AGREES] && outcomes[SKIMMING_STOPS] && !outcomes[SKIMMING_DIFFERS]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_files_give_the_same_pixels),
        cmocka_unit_test(damage_is_left_to_libjpeg),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
