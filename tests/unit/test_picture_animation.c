/* Seeking in an animation, with a decoder that invents its patches and counts its work. */
#include "image/animation.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SIDE = 8, ROW = SIDE * 4, FRAMES = 1000 };

struct frame {
    uint8_t pixels[SIDE][ROW];
    int rows;
};

struct clip {
    struct arena *arena;
    struct source source;
    struct animation *animation;
    int decoded;
};

static bool invent_patch(const struct source *source, const struct decoding *decoding, struct error *error)
{
    static const uint8_t alphas[] = { 0, 90, 255 };
    (void)error;
    ((struct clip *)source->state)->decoded++;
    unsigned seed = decoding->patch->data.size;
    for (int y = 0; y < decoding->patch->area.height; y++) {
        uint8_t row[ROW];
        for (int i = 0; i < ROW; i++)
            row[i] = i % 4 == 3 ? alphas[rand_r(&seed) % COUNT_OF(alphas)] : rand_r(&seed);
        decoding->sink.take(decoding->sink.receiver, row);
    }
    return true;
}

/* Unless `varied`, every frame depends on all those before it. */
static struct clip *clip_new(bool varied)
{
    static const struct decoder inventor = { .name = "invented", .decode = invent_patch };
    struct arena *arena = arena_new();
    struct clip *clip = ARENA_NEW(arena, struct clip);
    clip->arena = arena;
    clip->source = (struct source){
        .decoder = &inventor, .width = SIDE, .height = SIDE, .patches = buffer_new(arena), .state = clip
    };
    unsigned seed = 5;
    for (int i = 0; i < FRAMES; i++) {
        struct patch patch = { .area = { 0, 0, SIDE, SIDE }, .blends = true, .data.size = i };
        if (varied && rand_r(&seed) % 8)
            patch.area = (struct rect){ rand_r(&seed) % 10, rand_r(&seed) % 10, 1 + rand_r(&seed) % SIDE,
                                        1 + rand_r(&seed) % SIDE };
        if (varied) {
            patch.disposal = rand_r(&seed) % 3;
            patch.blends = rand_r(&seed) % 2;
        }
        source_add_patch(&clip->source, patch);
    }
    clip->animation = animation_new(arena, &clip->source, NULL);
    return clip;
}

static void keep_row(void *receiver, const uint8_t *row)
{
    struct frame *frame = receiver;
    memcpy(frame->pixels[frame->rows++], row, ROW);
}

static struct frame read_frame(struct clip *clip, int index)
{
    struct frame frame = { 0 };
    struct error error;
    assert_true(animation_read(clip->animation, index, (struct row_sink){ keep_row, &frame }, &error));
    assert_int_equal(frame.rows, SIDE);
    return frame;
}

static struct frame *play_forwards(struct clip *clip)
{
    struct frame *frames = ARENA_ARRAY(clip->arena, struct frame, FRAMES);
    for (int i = 0; i < FRAMES; i++)
        frames[i] = read_frame(clip, i);
    return frames;
}

static void assert_frame(struct clip *clip, int index, const struct frame *expected)
{
    struct frame frame = read_frame(clip, index);
    assert_memory_equal(frame.pixels, expected[index].pixels, sizeof frame.pixels);
}

static void any_order_gives_the_same_frames(void **state)
{
    (void)state;
    for (int varied = 0; varied <= 1; varied++) {
        struct clip *clip = clip_new(varied);
        const struct frame *expected = play_forwards(clip);
        unsigned seed = 9;
        for (int i = 0, index = 0; i < 3000; i++) {
            index = i % 20 ? index + rand_r(&seed) % 9 - 5 : rand_r(&seed) % FRAMES;
            index = CLAMP(index, 0, FRAMES - 1);
            assert_frame(clip, index, expected);
        }
        arena_free(clip->arena);
    }
}

static void work_is_near_linear_in_both_directions(void **state)
{
    (void)state;
    struct clip *clip = clip_new(false);
    const struct frame *expected = play_forwards(clip);
    assert_frame(clip, FRAMES - 1, expected);
    assert_int_equal(clip->decoded, FRAMES);
    clip->decoded = 0;
    for (int i = FRAMES - 1; i >= 0; i--)
        assert_frame(clip, i, expected);
    assert_in_range(clip->decoded, FRAMES - 1, 5 * FRAMES);
    arena_free(clip->arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_gives_the_same_frames),
        cmocka_unit_test(work_is_near_linear_in_both_directions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
