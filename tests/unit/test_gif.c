/* The GIF encoder on made-up clips, played back through giflib. */
#include "arena_fixture.h"
#include "encode/formats.h"
#include "encode/gif_lzw.h"
#include "image/pixel.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>
#include <gif_lib.h>

enum { WIDTH = 131, HEIGHT = 67, PIXELS = WIDTH * HEIGHT, MOST_FRAMES = 48 };

static const uint32_t RED = 0xFF0000FF, BLUE = 0xFFFF0000;

typedef uint32_t painter(int frame, int x, int y);

struct film {
    struct frames frames;
    struct arena *arena;
    struct clip clip;
    double starts[MOST_FRAMES + 1];
    struct image images[MOST_FRAMES];
};

static const struct image *get_frame(struct frames *frames, int index, struct error *error)
{
    (void)error;
    return &((struct film *)frames)->images[index];
}

static struct film *film_new(struct arena *arena, painter *paint, int count, double fps)
{
    struct film *film = ARENA_NEW(arena, struct film);
    *film = (struct film){ { get_frame },
                           arena,
                           .clip = { WIDTH, HEIGHT, count, film->starts, fps, .fidelity.quality = 80 } };
    for (int frame = 0; frame < count; frame++) {
        film->starts[frame + 1] = (frame + 1) / fps;
        film->images[frame] = (struct image){ WIDTH, HEIGHT, arena_alloc(arena, PIXELS * 4) };
        for (int at = 0; at < PIXELS; at++)
            pixel_store(film->images[frame].pixels, at, paint(frame, at % WIDTH, at / WIDTH));
    }
    return film;
}

/* With `apart`, the frames are encoded backwards, each by an encoding that has seen no other. */
static struct bytes encode(struct film *film, bool apart)
{
    struct error error;
    struct encoding encoding = { .arena = film->arena, .clip = film->clip, .frames = &film->frames };
    struct buffer *plan = buffer_new(film->arena);
    assert_true(gif_encoder.plan(&encoding, plan, &error));
    encoding.plan = buffer_bytes(plan);
    struct piece pieces[MOST_FRAMES];
    for (int i = 0; i < film->clip.frame_count; i++) {
        int index = apart ? film->clip.frame_count - 1 - i : i;
        encoding.scratch = apart ? NULL : encoding.scratch;
        struct buffer *piece = buffer_new(film->arena);
        assert_true(gif_encoder.piece(&encoding, index, piece, &error));
        pieces[index] = encoder_piece_of(&gif_encoder, buffer_bytes(piece));
    }
    char *file;
    size_t size;
    FILE *out = open_memstream(&file, &size);
    assert_true(gif_encoder.join(&encoding, pieces, out, &error));
    fclose(out);
    arena_defer(film->arena, free, file);
    return (struct bytes){ (uint8_t *)file, size };
}

static int read_bytes(GifFileType *gif, GifByteType *out, int count)
{
    struct bytes *left = gif->UserData;
    size_t size = LESSER((size_t)count, left->size);
    memcpy(out, left->data, size);
    *left = bytes_after(*left, size);
    return (int)size;
}

static void close_gif(void *gif)
{
    DGifCloseFile(gif, NULL);
}

static GifFileType *decode(struct arena *arena, struct bytes file)
{
    GifFileType *gif = DGifOpen(&file, read_bytes, NULL);
    assert_non_null(gif);
    arena_defer(arena, close_gif, gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    return gif;
}

static GraphicsControlBlock control_of(GifFileType *gif, int index)
{
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(gif, index, &control), GIF_OK);
    return control;
}

static void paint_or_clear(GifFileType *gif, int index, bool clear, uint32_t *canvas)
{
    const GifImageDesc *area = &gif->SavedImages[index].ImageDesc;
    const GifColorType *colors = (area->ColorMap ? area->ColorMap : gif->SColorMap)->Colors;
    int transparent = control_of(gif, index).TransparentColor;
    for (int at = 0; at < area->Width * area->Height; at++) {
        int entry = gif->SavedImages[index].RasterBits[at];
        uint8_t color[] = { colors[entry].Red, colors[entry].Green, colors[entry].Blue, PIXEL_OPAQUE };
        if (clear || entry != transparent)
            canvas[(area->Top + at / area->Width) * WIDTH + area->Left + at % area->Width] =
                clear ? 0 : pixel_load(color, 0);
    }
}

/* Plays the clip twice without wiping the canvas between, and returns the number of frames in the file. */
static int assert_plays_exactly(struct film *film)
{
    GifFileType *gif = decode(film->arena, encode(film, false));
    uint32_t canvas[PIXELS] = { 0 };
    for (int play = 0; play < 2; play++) {
        int frame = 0, ticks = 0;
        for (int index = 0; index < gif->ImageCount; index++) {
            paint_or_clear(gif, index, false, canvas);
            ticks += control_of(gif, index).DelayTime;
            for (; frame < film->clip.frame_count && film->starts[frame] * 100 + 1 < ticks; frame++)
                assert_memory_equal(canvas, film->images[frame].pixels, sizeof canvas);
            if (control_of(gif, index).DisposalMode == DISPOSE_BACKGROUND)
                paint_or_clear(gif, index, true, canvas);
        }
        assert_int_equal(ticks, (int)(film->starts[film->clip.frame_count] * 100 + 0.5));
    }
    return gif->ImageCount;
}

static uint32_t scramble(uint32_t number)
{
    number = (number ^ number >> 15) * 0x85EBCA6B;
    return (number ^ number >> 13) * 0xC2B2AE35;
}

/* Beside a bar that stays, a box that grows, rests, jumps and shrinks by turns. */
static uint32_t restless_box(int frame, int x, int y)
{
    uint32_t dice = scramble(frame / 4 + 1);
    int left = (int)(dice % 90), top = (int)(dice >> 8) % 40,
        side = 8 + LESSER(frame % 4, 1 + frame / 4 % 2) * 6;
    if (x >= left && x < left + side && y >= top && y < top + side)
        return RED;
    return x < 20 && frame < 40 ? BLUE : 0;
}

static uint32_t smoke(int frame, int x, int y)
{
    uint32_t color = (uint32_t)(x * 2) % 256 | (uint32_t)(y * 3) << 8 | (scramble(x * 99 + y) >> 27) << 16;
    uint32_t alpha = x < WIDTH - frame * 9 ? PIXEL_OPAQUE
                     : y < 30              ? scramble(x + y * 500 + frame) >> 24
                                           : (uint32_t)x;
    return alpha ? color | alpha << 24 : 0;
}

/* No sample of a few frames finds the green one. */
static uint32_t one_green_flash(int frame, int x, int y)
{
    return frame == 1 && y > 20 ? 0xFF00FF00 : x < frame * 2 ? RED : BLUE;
}

/* Too few pixels to be noticed in any one frame, though soon enough over several. */
static uint32_t green_sparks(int frame, int x, int y)
{
    bool sampled = frame == 0 || frame == 9 || frame == 4 || frame == 13;
    return !sampled && y == 1 && x / 3 == frame ? 0xFF00FF00
                                                : RED + ((uint32_t)x / 2 << 8) + ((uint32_t)y << 16);
}

static uint32_t one_pixel_glint(int frame, int x, int y)
{
    return frame % 7 == 1 && x == 5 && y == 9 ? BLUE - ((uint32_t)frame * 4 << 16)
           : x < frame * 2                    ? RED
                                              : BLUE;
}

static uint32_t standing_still(int frame, int x, int y)
{
    (void)frame;
    return x < y ? RED : BLUE;
}

static void vanishing_pixels_leave_no_trail(void **arena)
{
    assert_in_range(assert_plays_exactly(film_new(*arena, restless_box, MOST_FRAMES, 25)), 30, 36);
}

static void delays_add_up_at_rates_that_are_not_whole_ticks(void **arena)
{
    assert_plays_exactly(film_new(*arena, restless_box, 31, 30));
}

static void a_colour_in_one_frame_is_kept(void **arena)
{
    assert_plays_exactly(film_new(*arena, one_green_flash, MOST_FRAMES, 25));
    assert_plays_exactly(film_new(*arena, one_pixel_glint, MOST_FRAMES, 25));
}

static void equal_frames_merge_as_far_as_a_delay_reaches(void **arena)
{
    assert_int_equal(assert_plays_exactly(film_new(*arena, standing_still, 10, 25)), 1);
    assert_int_equal(assert_plays_exactly(film_new(*arena, standing_still, 10, 0.01)), 2);
}

static void only_the_change_is_painted(void **arena)
{
    GifFileType *gif = decode(*arena, encode(film_new(*arena, one_green_flash, 10, 25), false));
    assert_int_equal(gif->SavedImages[5].ImageDesc.Left, 8);
    assert_int_equal(gif->SavedImages[5].ImageDesc.Width, 2);
}

static void bytes_do_not_depend_on_who_encodes_which_frame(void **arena)
{
    painter *painters[] = { smoke, restless_box, one_green_flash, green_sparks, one_pixel_glint };
    for (int i = 0; i < COUNT_OF(painters); i++) {
        struct film *film = film_new(*arena, painters[i], 14, 25);
        struct bytes together = encode(film, false), apart = encode(film, true);
        assert_int_equal(together.size, apart.size);
        assert_memory_equal(together.data, apart.data, together.size);
    }
}

static void assert_round_trip(struct arena *arena, struct lzw *lzw, const uint8_t *indices, int count,
                              int bits)
{
    uint8_t size[] = { count & 255, count >> 8, 1, 0 };
    struct buffer *file = buffer_new(arena);
    buffer_printf(file, "GIF89a");
    buffer_append(file, size, sizeof size);
    buffer_append(file, "\0\0\0,\0\0\0\0", 8);
    buffer_append(file, size, sizeof size);
    buffer_append(file, "", 1);
    lzw_compress(lzw, indices, count, bits, file);
    buffer_printf(file, ";");
    assert_memory_equal(decode(arena, buffer_bytes(file))->SavedImages[0].RasterBits, indices, count);
}

/* The lengths end on each side of every change of code width, and of a full table. */
static void lzw_survives_every_depth_and_length(void **arena)
{
    struct lzw *lzw = lzw_new(*arena);
    uint8_t *indices = arena_alloc(*arena, UINT16_MAX);
    for (int bits = 1; bits <= 8; bits++) {
        for (uint32_t i = 0; i < UINT16_MAX; i++)
            indices[i] = i > 9000 && i / 3000 % 2 ? 0 : scramble(i + 1) >> (32 - bits);
        for (int count = 1; count < (bits == 8 ? 4200 : 300); count++)
            assert_round_trip(*arena, lzw, indices, count, bits);
        assert_round_trip(*arena, lzw, indices, UINT16_MAX, bits);
    }
}

/* Long enough to be coded in several stretches, by a coder that has been through more tables than it counts.
 */
static void lzw_gives_the_same_bytes_whatever_it_coded_before(void **arena)
{
    struct lzw *used = lzw_new(*arena);
    uint8_t *indices = arena_alloc(*arena, UINT16_MAX);
    for (uint32_t round = 0; round < 2200; round++) {
        int count = round % 100 ? 200 : UINT16_MAX - (int)round;
        for (int i = 0; i < count; i++)
            indices[i] = scramble(i / (round / 8 + 1) + 1) % 4 ? scramble(i + round) >> 29 : 0;
        struct buffer *later = buffer_new(*arena), *first = buffer_new(*arena);
        lzw_compress(used, indices, count, 3, later);
        if (round % 50)
            continue;
        lzw_compress(lzw_new(*arena), indices, count, 3, first);
        assert_int_equal(later->size, first->size);
        assert_memory_equal(later->data, first->data, first->size);
        assert_round_trip(*arena, used, indices, count, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vanishing_pixels_leave_no_trail),
        cmocka_unit_test(delays_add_up_at_rates_that_are_not_whole_ticks),
        cmocka_unit_test(a_colour_in_one_frame_is_kept),
        cmocka_unit_test(equal_frames_merge_as_far_as_a_delay_reaches),
        cmocka_unit_test(only_the_change_is_painted),
        cmocka_unit_test(bytes_do_not_depend_on_who_encodes_which_frame),
        cmocka_unit_test(lzw_survives_every_depth_and_length),
        cmocka_unit_test(lzw_gives_the_same_bytes_whatever_it_coded_before),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
