/* What every encoder promises, and the parts that they share. tests/http/test_outputs.py reads the files
 * back. */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/yuv.h"
#include "image/pixel.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>
#include <png.h>
#include <webp/decode.h>
#include <webp/demux.h>

enum { MOST_FRAMES = 30, FEW_FRAMES = 6, FPS = 30 };

typedef uint32_t painter(int frame, int x, int y);

struct reel {
    struct frames frames;
    struct encoding blank; /* copied for each share of the work */
    double starts[MOST_FRAMES + 1];
    struct image images[MOST_FRAMES];
};

static int make_arena(void **state)
{
    *state = arena_new();
    return 0;
}

static int free_arena(void **state)
{
    arena_free(*state);
    return 0;
}

static uint32_t noise(int frame, int x, int y)
{
    uint32_t value = (frame * 7919U + y) * 0x9E3779B1U + x;
    value = (value ^ value >> 15) * 0x2C1B3C6DU;
    return value ^ value >> 13;
}

static uint32_t with_alpha(uint32_t color, uint32_t alpha)
{
    return alpha ? (color & 0xFFFFFF) | alpha << 24 : 0;
}

static uint32_t dust(int frame, int x, int y)
{
    return noise(frame + 9, x, y) % 5 || x < frame ? 0 : with_alpha(noise(0, x, y), noise(frame, y, x) % 256);
}

static uint32_t shadow(int frame, int x, int y)
{
    return with_alpha(0x204080, (x * x + y * y + frame) / 40 % 256);
}

static uint32_t faint_veil(int frame, int x, int y)
{
    (void)frame, (void)x, (void)y;
    return with_alpha(0xFFFFFF, 7);
}

static uint32_t stencil(int frame, int x, int y)
{
    return noise(frame, x / 3, y / 5) % 3 ? with_alpha(0x808080, PIXEL_OPAQUE) : 0;
}

/* Each value is half as common as the last, which asks for a deeper code than the format allows. */
static uint32_t lopsided(int frame, int x, int y)
{
    return with_alpha(0x808080, x % 2 ? noise(frame, x, y) % 2 + 200
                                      : 1U + __builtin_ctz(noise(frame, x, y) | 1U << 30));
}

/* Two small squares far apart move over a still, detailed ground. */
static uint32_t travellers(int frame, int x, int y)
{
    bool square = (unsigned)(x - 5 * frame - 3) < 9 && y % 50 < 9;
    return with_alpha(square ? 0xFF : noise(0, x, y), PIXEL_OPAQUE);
}

static uint32_t crossing_square(int frame, int x, int y)
{
    bool square = (unsigned)(x - 23 * frame - 3) < 13 && (unsigned)(y - 9 * frame - 5) < 13;
    return with_alpha(square && frame < FEW_FRAMES - 1 ? 0x0000FF : 0xE0C040, PIXEL_OPAQUE);
}

/* Detail that brightens more slowly than lossy WebP repaints, at a pace that differs from place to place. */
static uint32_t dawn(int frame, int x, int y)
{
    uint32_t grey = 60 + noise(0, x, y) % 8 + frame * (x % 40) / 12;
    return with_alpha(grey * 0x010101, PIXEL_OPAQUE);
}

/* The same in red alone, which leaves the brightness that is judged by green as it was. */
static uint32_t blush(int frame, int x, int y)
{
    return (dawn(0, x, y) & ~0xFFU) | (dawn(frame, x, y) & 0xFF);
}

static uint32_t veiled_dawn(int frame, int x, int y)
{
    return with_alpha(dawn(frame, x, y), x % 50 ? PIXEL_OPAQUE : 200);
}

static uint32_t flicker(int frame, int x, int y)
{
    return with_alpha(noise(frame, x, y), PIXEL_OPAQUE);
}

static const struct image *get_frame(struct frames *frames, int index, struct error *error)
{
    (void)error;
    return &((struct reel *)frames)->images[index];
}

static struct reel *reel_new(struct arena *arena, painter *paint, int width, int height, int count)
{
    struct reel *reel = ARENA_NEW(arena, struct reel);
    struct clip clip = { width, height, count, reel->starts, FPS, .opaque = true, .fidelity.quality = 80 };
    for (int frame = 0; frame < count; frame++) {
        reel->starts[frame + 1] = (frame + 1.0) / FPS;
        assert_true(image_new(arena, width, height, &reel->images[frame], &(struct error){ 0 }));
        for (int at = 0; at < width * height; at++)
            pixel_store(reel->images[frame].pixels, at, paint(frame, at % width, at / width));
        clip.opaque &= image_is_opaque(&reel->images[frame]);
    }
    reel->frames.get = get_frame;
    reel->blank =
        (struct encoding){ arena, clip, &reel->frames, .adjustments = ARENA_NEW(arena, struct adjustments) };
    return reel;
}

/* With `apart`, every step gets a fresh encoding, as in another process, and the frames go backwards. */
static struct bytes encode(struct reel *reel, const struct encoder *encoder, bool apart)
{
    struct encoding encoding = reel->blank;
    struct error error;
    struct buffer *plan = buffer_new(encoding.arena), *file = buffer_new(encoding.arena);
    assert_true(!encoder->plan || encoder->plan(&encoding, plan, &error));
    encoding.plan = buffer_bytes(plan);
    struct batch batch = encoder->batch ? encoder->batch(&encoding.clip) : (struct batch){ 1, 1 };
    int count = (encoding.clip.frame_count + batch.frames - 1) / batch.frames * batch.pieces;
    struct piece *pieces = ARENA_ARRAY(encoding.arena, struct piece, count);
    for (int step = 0; step < count; step++) {
        int index = apart ? count - 1 - step : step;
        struct buffer *piece = buffer_new(encoding.arena);
        encoding.batch = &reel->images[index / batch.pieces * batch.frames];
        assert_true(encoder->piece(&encoding, index, piece, &error));
        pieces[index] = encoder_piece_of(encoder, buffer_bytes(piece));
        encoding.scratch = apart ? NULL : encoding.scratch;
    }
    FILE *out = tmpfile();
    assert_true(encoder->join(&encoding, pieces, out, &error));
    size_t size = ftell(out);
    rewind(out);
    file->size = fread(buffer_reserve(file, size), 1, size, out);
    fclose(out);
    return buffer_bytes(file);
}

static uint8_t *decode_png(struct arena *arena, struct bytes file)
{
    png_image png = { .version = PNG_IMAGE_VERSION };
    assert_true(png_image_begin_read_from_memory(&png, file.data, file.size));
    png.format = PNG_FORMAT_RGBA;
    uint8_t *pixels = arena_alloc(arena, (size_t)png.width * png.height * 4);
    assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return pixels;
}

/* The canvas when the file has played to its end. */
static uint8_t *decode_webp(struct arena *arena, struct bytes file, int *milliseconds)
{
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){ file.data, file.size }, NULL);
    WebPAnimInfo info;
    assert_true(WebPAnimDecoderGetInfo(decoder, &info));
    size_t size = (size_t)info.canvas_width * info.canvas_height * 4;
    uint8_t *canvas, *copy = arena_alloc(arena, size);
    while (WebPAnimDecoderHasMoreFrames(decoder)) {
        assert_true(WebPAnimDecoderGetNext(decoder, &canvas, milliseconds));
        memcpy(copy, canvas, size);
    }
    WebPAnimDecoderDelete(decoder);
    return copy;
}

static int png_color_type(struct bytes file)
{
    enum { COLOR_TYPE_OFFSET = 25 };
    return file.data[COLOR_TYPE_OFFSET];
}

static void every_format_is_registered(void **state)
{
    (void)state;
    for (int format = 0; format < FORMAT_COUNT; format++) {
        assert_non_null(choice_valued(format_choices, format)->help);
        assert_non_null(encoder_for(format)->media_type);
        assert_int_equal(encoder_for(format)->join == NULL, format == FORMAT_GLB);
    }
    assert_int_equal(choice_named(format_choices, "jpg")->value, FORMAT_JPEG);
}

static void the_changed_rectangle_is_the_least(void **state)
{
    struct image *images = reel_new(*state, faint_veil, 9, 7, 2)->images;
    assert_int_equal(changes_between(&images[0], &images[1]).width, 0);
    const struct {
        int x, y;
        struct rect expected;
    } steps[] = {
        { 4, 3, { 4, 3, 1, 1 } }, { 2, 5, { 2, 3, 3, 3 } }, { 8, 0, { 2, 0, 7, 6 } }, { 0, 6, { 0, 0, 9, 7 } }
    };
    for (int i = 0; i < COUNT_OF(steps); i++) {
        image_at(&images[1], steps[i].x, steps[i].y)[i]++;
        struct rect found = changes_between(&images[0], &images[1]);
        assert_memory_equal(&found, &steps[i].expected, sizeof found);
    }
}

static void delays_round_the_running_total(void **state)
{
    struct reel *reel = reel_new(*state, faint_veil, 1, 1, 3);
    const int hundredths[] = { 3, 4, 3 };
    for (int i = 0; i < 3; i++)
        assert_int_equal(changes_delay(&reel->blank.clip, i, i + 1, 100), hundredths[i]);

    /* Every start falls half-way between two ticks. */
    double starts[100];
    for (int i = 0; i < COUNT_OF(starts); i++)
        starts[i] = 0.1 + i / 25.0;
    for (int i = 0; i + 1 < COUNT_OF(starts); i++)
        assert_int_equal(changes_delay(&(struct clip){ .starts = starts }, i, i + 1, 25), 1);
}

static void bytes_do_not_depend_on_who_encoded_what(void **state)
{
    const struct encoder *encoders[] = { &apng_encoder, &webp_encoder, &zip_encoder, &sheet_encoder };
    const struct fidelity fidelities[] = {
        { 80, 0, 0, 0 }, { 100, 0, 0, 0 }, { 40, 32, 4, 0 }, { 80, 0, 8, 3 }
    };
    painter *painters[] = { dust, travellers };
    for (int p = 0; p < COUNT_OF(painters); p++) {
        struct reel *reel = reel_new(*state, painters[p], 211, 163, FEW_FRAMES);
        for (int i = 0; i < COUNT_OF(encoders) * COUNT_OF(fidelities); i++) {
            reel->blank.clip.fidelity = fidelities[i % COUNT_OF(fidelities)];
            const struct encoder *encoder = encoders[i / COUNT_OF(fidelities)];
            struct bytes together = encode(reel, encoder, false), apart = encode(reel, encoder, true);
            assert_int_equal(together.size, apart.size);
            assert_memory_equal(together.data, apart.data, apart.size);
        }
    }
}

static void png_and_the_alpha_of_lossy_webp_are_exact(void **state)
{
    painter *painters[] = { dust, shadow, faint_veil, lopsided, flicker, stencil };
    const int sizes[][2] = { { 1, 1 }, { 1, 70 }, { 70, 1 }, { 2, 3 }, { 5000, 3 }, { 613, 487 } };
    for (int i = 0; i < COUNT_OF(painters) * COUNT_OF(sizes); i++) {
        const int *size = sizes[i % COUNT_OF(sizes)];
        struct reel *reel = reel_new(*state, painters[i / COUNT_OF(sizes)], size[0], size[1], 1);
        const struct image *frame = &reel->images[0];
        assert_memory_equal(decode_png(*state, encode(reel, &png_encoder, false)), frame->pixels,
                            image_size(frame));
        uint8_t *webp = decode_webp(*state, encode(reel, &webp_encoder, false), &(int){ 0 });
        for (size_t at = 3; at < image_size(frame); at += 4)
            assert_int_equal(webp[at], frame->pixels[at]);
    }
}

static void alpha_levels_are_evenly_spaced(void **state)
{
    enum { LEVELS = 4, STEP = 255 / (LEVELS - 1) };
    struct reel *reel = reel_new(*state, shadow, 90, 70, 1);
    reel->blank.clip.fidelity.alpha_levels = LEVELS;
    uint8_t *png = decode_png(*state, encode(reel, &png_encoder, false));
    uint8_t *webp = decode_webp(*state, encode(reel, &webp_encoder, false), &(int){ 0 });
    for (size_t at = 3; at < image_size(&reel->images[0]); at += 4) {
        assert_int_equal(png[at] % STEP, 0);
        assert_in_range(abs(png[at] - reel->images[0].pixels[at]), 0, STEP - 1);
        assert_int_equal(webp[at], png[at]);
    }
}

static void colors_make_an_indexed_png(void **state)
{
    struct reel *reel = reel_new(*state, crossing_square, 40, 30, 1);
    reel->blank.clip.fidelity.colors = 16;
    struct bytes file = encode(reel, &png_encoder, false);
    assert_int_equal(png_color_type(file), PNG_COLOR_TYPE_PALETTE);
    assert_memory_equal(decode_png(*state, file), reel->images[0].pixels, image_size(&reel->images[0]));
}

static void opaque_apng_has_alpha_only_to_skip_pixels(void **state)
{
    struct bytes busy = encode(reel_new(*state, flicker, 120, 110, FEW_FRAMES), &apng_encoder, false);
    struct bytes calm = encode(reel_new(*state, travellers, 120, 110, FEW_FRAMES), &apng_encoder, false);
    assert_int_equal(png_color_type(busy), PNG_COLOR_TYPE_RGB);
    assert_int_equal(png_color_type(calm), PNG_COLOR_TYPE_RGBA);
    assert_in_range(calm.size, 1, busy.size / 4);
}

static void lossy_webp_leaves_no_ghost(void **state)
{
    struct reel *reel = reel_new(*state, crossing_square, 131, 67, FEW_FRAMES);
    const struct image *last = &reel->images[FEW_FRAMES - 1];
    uint8_t *canvas = decode_webp(*state, encode(reel, &webp_encoder, false), &(int){ 0 });
    for (size_t at = 0; at < image_size(last); at++)
        assert_in_range(abs(canvas[at] - last->pixels[at]), 0, 4);
}

/* How far the red of a lossy WebP's last frame is from the truth, on average and rounded up. */
static size_t lag_of(struct arena *arena, painter *paint)
{
    struct reel *reel = reel_new(arena, paint, 131, 67, MOST_FRAMES);
    const struct image *last = &reel->images[MOST_FRAMES - 1];
    uint8_t *canvas = decode_webp(arena, encode(reel, &webp_encoder, false), &(int){ 0 });
    size_t total = 0, count = image_size(last) / 4;
    for (size_t i = 0; i < count; i++)
        total += abs(canvas[i * 4] - last->pixels[i * 4]);
    return (total + count - 1) / GREATER(count, 1);
}

/* All rise by 45 on average. */
static void lossy_webp_follows_slow_change(void **state)
{
    assert_in_range(lag_of(*state, dawn), 0, 3);
    assert_in_range(lag_of(*state, veiled_dawn), 0, 3);
    assert_in_range(lag_of(*state, blush), 0, 8);
}

static void motionless_webp_keeps_its_length(void **state)
{
    struct reel *reel = reel_new(*state, faint_veil, 20, 20, FEW_FRAMES);
    int milliseconds = 0;
    uint8_t *canvas = decode_webp(*state, encode(reel, &webp_encoder, false), &milliseconds);
    assert_int_equal(milliseconds, MILLISECONDS * FEW_FRAMES / FPS);
    assert_int_equal(canvas[3], reel->images[0].pixels[3]);
}

static void a_sheet_stops_at_its_limit(void **state)
{
    struct encoding encoding = { .arena = *state,
                                 .clip = { .width = 4096, .height = 1000, .frame_count = 4 * 16 } };
    struct error error = { 0 };
    assert_true(sheet_encoder.plan(&encoding, buffer_new(*state), &error));
    encoding.clip.frame_count++;
    assert_false(sheet_encoder.plan(&encoding, buffer_new(*state), &error));
    assert_int_equal(error.code, ERROR_OVER_LIMIT);
}

/* Dust has few pixels in each cell, and the odd size leaves partial cells. */
static void faint_pixels_change_by_no_more_than_a_level_as_seen(void **state)
{
    const struct image *given = reel_new(*state, dust, 43, 29, 1)->images;
    struct image *filled = reel_new(*state, dust, 43, 29, 1)->images;
    yuv_fill_hidden(filled, 80, buffer_new(*state));
    int changed = 0;
    for (size_t at = 0; at < image_size(given); at++) {
        int alpha = given->pixels[at | 3], change = abs(filled->pixels[at] - given->pixels[at]);
        assert_in_range(change * alpha, 0, at % 4 == 3 ? 0 : PIXEL_OPAQUE - alpha);
        changed += change * alpha > 0;
    }
    assert_true(changed > 100);
}

static void red_has_the_standards_values(void **state)
{
    const uint8_t expected[][3] = { [YUV_BT601] = { 81, 90, 240 }, [YUV_BT709] = { 63, 102, 240 } };
    struct image red = { 1, 1, (uint8_t[]){ 255, 0, 0, 255 } };
    struct yuv planes = yuv_in(buffer_new(*state), 2, 2, false);
    for (int matrix = 0; matrix < COUNT_OF(expected); matrix++) {
        yuv_convert(&red, matrix, &planes);
        assert_memory_equal(((uint8_t[]){ planes.y[3], planes.u[0], planes.v[0] }), expected[matrix], 3);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_arena, free_arena)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_format_is_registered),
        TEST(the_changed_rectangle_is_the_least),
        TEST(delays_round_the_running_total),
        TEST(bytes_do_not_depend_on_who_encoded_what),
        TEST(png_and_the_alpha_of_lossy_webp_are_exact),
        TEST(alpha_levels_are_evenly_spaced),
        TEST(colors_make_an_indexed_png),
        TEST(opaque_apng_has_alpha_only_to_skip_pixels),
        TEST(lossy_webp_leaves_no_ghost),
        TEST(lossy_webp_follows_slow_change),
        TEST(motionless_webp_keeps_its_length),
        TEST(a_sheet_stops_at_its_limit),
        TEST(faint_pixels_change_by_no_more_than_a_level_as_seen),
        TEST(red_has_the_standards_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
