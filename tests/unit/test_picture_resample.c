/* Scaling, cropping and turning, against Lanczos computed directly in double precision. */
#include "arena_fixture.h"
#include "image/picture.h"

#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MARGIN = 2, UNTOUCHED = 0x5a };

static struct image blank(struct arena *arena, int width, int height)
{
    return (struct image){ width, height, arena_alloc(arena, (size_t)width * height * 4) };
}

/* Alpha keeps clear of 0 and 255 unless it is opaque, so that Lanczos's overshoot is never clipped. */
static struct image noise(struct arena *arena, int width, int height, bool opaque)
{
    struct image image = blank(arena, width, height);
    unsigned seed = 1;
    for (size_t i = 0; i < image_size(&image); i++)
        image.pixels[i] = opaque && i % 4 == 3 ? 255 : 80 + rand_r(&seed) % 96;
    return image;
}

static void append(png_structp png, png_bytep data, size_t size)
{
    buffer_append(png_get_io_ptr(png), data, size);
}

/* `image` has straight alpha. */
static struct picture *as_picture(struct arena *arena, const struct image *image, uint8_t orientation)
{
    uint8_t exif[26] = { 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation };
    bool opaque = image_is_opaque(image);
    struct buffer *file = buffer_new(arena);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, append, NULL);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, info, image->width, image->height, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
                 0, 0, 0);
    png_set_eXIf_1(png, info, sizeof exif, exif);
    png_write_info(png, info);
    if (opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, image_at(image, 0, y));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    struct error error;
    struct picture *picture = picture_open(arena, buffer_bytes(file), 1e9, &error);
    assert_non_null(picture);
    return picture;
}

/* Reads into the middle of a larger canvas, and checks that the margin is left alone. */
static struct image scaled(struct arena *arena, struct picture *picture, struct crop from, int width,
                           int height, bool nearest)
{
    struct image canvas = blank(arena, width + 2 * MARGIN, height + 2 * MARGIN),
                 result = blank(arena, width, height);
    memset(canvas.pixels, UNTOUCHED, image_size(&canvas));
    struct error error;
    assert_true(picture_read(picture, 0,
                             &(struct placement){ from, { MARGIN, MARGIN, width, height }, nearest }, &canvas,
                             &error));
    for (int y = 0; y < height; y++) {
        memcpy(image_at(&result, 0, y), image_at(&canvas, MARGIN, y + MARGIN), (size_t)width * 4);
        memset(image_at(&canvas, MARGIN, y + MARGIN), UNTOUCHED, (size_t)width * 4);
    }
    assert_int_equal(canvas.pixels[0], UNTOUCHED);
    assert_true(memcmp(canvas.pixels, canvas.pixels + 1, image_size(&canvas) - 1) == 0);
    return result;
}

static struct crop whole(const struct image *image)
{
    return (struct crop){ 0, 0, image->width, image->height };
}

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* Scales rows of four-channel pixels, mirrored at their ends, and transposes the result. */
static double *filter_rows(struct arena *arena, const double *in, int width, int height, double start,
                           double length, int count)
{
    double *out = ARENA_ARRAY(arena, double, 4 * count * height), step = length / count,
           stretch = fmax(step, 1);
    for (int i = 0; i < count; i++) {
        double centre = start + (i + 0.5) * step - 0.5, total = 0, *column = out + (size_t)i * height * 4;
        for (int x = (int)ceil(centre - 3 * stretch); x <= centre + 3 * stretch; x++) {
            double weight = sinc((x - centre) / stretch) * sinc((x - centre) / stretch / 3);
            int mirrored = x < 0 ? -1 - x : x >= width ? 2 * width - 1 - x : x;
            total += weight;
            for (int n = 0; n < height * 4; n++)
                column[n] += weight * in[(n / 4 * width + CLAMP(mirrored, 0, width - 1)) * 4 + n % 4];
        }
        for (int n = 0; n < height * 4; n++)
            column[n] /= total;
    }
    return out;
}

static void assert_lanczos(const struct image *source, struct picture *picture, struct crop from, int width,
                           int height)
{
    struct arena *arena = arena_new();
    struct image result = scaled(arena, picture, from, width, height, false);
    double *expected = ARENA_ARRAY(arena, double, image_size(source));
    for (size_t i = 0; i < image_size(source); i++)
        expected[i] = source->pixels[i] * (i % 4 == 3 ? 1 : source->pixels[i | 3] / 255.0);
    expected = filter_rows(arena, expected, source->width, source->height, from.x, from.width, width);
    expected = filter_rows(arena, expected, source->height, width, from.y, from.height, height);
    for (size_t i = 0; i < image_size(&result); i++)
        if (fabs(result.pixels[i] - expected[i]) > 1)
            fail_msg("%d x %d, byte %zu: %d, not %.1f", width, height, i, result.pixels[i], expected[i]);
    arena_free(arena);
}

static void every_width_is_lanczos(void **state)
{
    struct image source = noise(*state, 271, 5, true);
    struct picture *picture = as_picture(*state, &source, 1);
    for (int width = 4; width < 600; width++)
        assert_lanczos(&source, picture, whole(&source), width, 4);
}

static void every_height_is_lanczos(void **state)
{
    struct image source = noise(*state, 5, 701, false);
    struct picture *picture = as_picture(*state, &source, 1);
    for (int height = 4; height < 900; height += 1 + height / 60)
        assert_lanczos(&source, picture, whole(&source), 4, height);
}

/* Both edges are then within the filter's reach. */
static void short_pictures_are_lanczos(void **state)
{
    for (int source_height = 1; source_height < 40; source_height++) {
        struct image source = noise(*state, 3, source_height, source_height % 2);
        struct picture *picture = as_picture(*state, &source, 1);
        for (int height = 1; height < 40; height++)
            assert_lanczos(&source, picture, whole(&source), 2, height);
    }
}

/* Where EXIF says that each stored pixel belongs. */
static struct image upright(struct arena *arena, const struct image *stored, int orientation)
{
    int w = stored->width, h = stored->height;
    struct image image = orientation > 4 ? blank(arena, h, w) : blank(arena, w, h);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            int left = w - 1 - x, up = h - 1 - y;
            const int places[][2] = { { x, y }, { left, y }, { left, up }, { x, up },
                                      { y, x }, { up, x },   { up, left }, { y, left } };
            const int *place = places[orientation - 1];
            memcpy(image_at(&image, place[0], place[1]), image_at(stored, x, y), 4);
        }
    return image;
}

static void crops_are_of_the_upright_picture(void **state)
{
    struct image stored = noise(*state, 150, 110, false);
    for (int orientation = 1; orientation <= 8; orientation++) {
        struct image source = upright(*state, &stored, orientation);
        struct picture *picture = as_picture(*state, &stored, orientation);
        assert_int_equal(picture_info(picture)->width, source.width);
        assert_lanczos(&source, picture, (struct crop){ 20.25, 3.5, 70.5, 90 }, 31, 47);
        assert_lanczos(&source, picture, (struct crop){ 60, 70, 10.5, 7 }, 90, 70);
    }
}

static void unscaled_is_an_exact_copy(void **state)
{
    struct image source = noise(*state, 67, 41, false);
    struct picture *picture = as_picture(*state, &source, 1);
    struct image result = scaled(*state, picture, (struct crop){ 5, 7, 50, 30 }, 50, 30, false);
    for (int i = 0; i < 50 * 30; i++) {
        const uint8_t *in = image_at(&source, 5 + i % 50, 7 + i / 50),
                      *out = image_at(&result, i % 50, i / 50);
        for (int c = 0; c < 4; c++)
            assert_int_equal(out[c], c == 3 ? in[3] : lround(in[c] * in[3] / 255.0));
    }
}

static void nearest_repeats_pixels(void **state)
{
    struct image source = noise(*state, 9, 7, true);
    struct image result = scaled(*state, as_picture(*state, &source, 1), whole(&source), 45, 21, true);
    for (int y = 0; y < result.height; y++)
        for (int x = 0; x < result.width; x++)
            assert_memory_equal(image_at(&result, x, y), image_at(&source, x / 5, y / 3), 4);
}

static void edges_keep_their_colour(void **state)
{
    static const uint8_t shape[] = { 255, 128, 40, 255 }, hidden[] = { 0, 255, 255, 0 };
    struct image source = blank(*state, 90, 90);
    for (int y = 0; y < 90; y++)
        for (int x = 0; x < 90; x++)
            memcpy(image_at(&source, x, y), hypot(x - 45, y - 45) < 30 ? shape : hidden, 4);
    struct picture *picture = as_picture(*state, &source, 1);
    for (int side = 17; side < 300; side += 60) {
        struct image result = scaled(*state, picture, whole(&source), side, side, false);
        for (size_t i = 0; i < image_size(&result); i++) {
            int alpha = result.pixels[i | 3];
            assert_true(result.pixels[i] <= alpha);
            assert_true(fabs(result.pixels[i] - shape[i % 4] * alpha / 255.0) < 1);
        }
    }
}

static void flat_stays_flat_in_extreme_shapes(void **state)
{
    static const int cases[][4] = {
        { 1, 1, 300, 200 }, { 60000, 1, 256, 1 },  { 1, 60000, 1, 256 },  { 60000, 1, 1, 1 },
        { 1, 60000, 1, 1 }, { 3, 20000, 2048, 3 }, { 20000, 3, 3, 2048 }, { 2, 2, 1, 1 },
    };
    static const uint8_t colours[][4] = { { 255, 1, 77, 255 }, { 255, 0, 255, 51 } };
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        const int *sizes = cases[i / 2];
        const uint8_t *colour = colours[i % 2];
        struct image source = blank(*state, sizes[0], sizes[1]);
        for (size_t n = 0; n < image_size(&source); n++)
            source.pixels[n] = colour[n % 4];
        struct image result =
            scaled(*state, as_picture(*state, &source, 1), whole(&source), sizes[2], sizes[3], false);
        for (size_t n = 0; n < image_size(&result); n++)
            assert_int_equal(result.pixels[n], n % 4 == 3 ? colour[3] : colour[n % 4] * colour[3] / 255);
    }
}

static void a_steep_reduction_keeps_its_place(void **state)
{
    struct image source = blank(*state, 2, 6001);
    for (size_t i = 0; i < image_size(&source); i++)
        source.pixels[i] = i % 4 == 3 ? 255 : i / 8 * 255 / 6000;
    assert_lanczos(&source, as_picture(*state, &source, 1), whole(&source), 300, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_is_lanczos),
        cmocka_unit_test(every_height_is_lanczos),
        cmocka_unit_test(short_pictures_are_lanczos),
        cmocka_unit_test(crops_are_of_the_upright_picture),
        cmocka_unit_test(unscaled_is_an_exact_copy),
        cmocka_unit_test(nearest_repeats_pixels),
        cmocka_unit_test(edges_keep_their_colour),
        cmocka_unit_test(flat_stays_flat_in_extreme_shapes),
        cmocka_unit_test(a_steep_reduction_keeps_its_place),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
