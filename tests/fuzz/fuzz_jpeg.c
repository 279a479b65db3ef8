/* A JPEG file, shrunk as it is decoded. Its size chooses by how much. */
#include "fuzz.h"

#include "../unit/jpeg_comparison.h"
#include "image/picture.h"

enum { MOST_PIXELS = 256 * 256 };

static bool read_shrunk(struct arena *arena, struct picture *picture, int shrink, struct error *error)
{
    const struct picture_info *info = picture_info(picture);
    struct rect to = { 0, 0, GREATER(info->width / shrink / 2, 1), GREATER(info->height / shrink / 2, 1) };
    struct placement placement = { { 0, 0, info->width, info->height }, to, false };
    struct image canvas;
    return image_new(arena, to.width, to.height, &canvas, error) &&
           picture_read(picture, 0, &placement, &canvas, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes file = { data, size };
    if (!bytes_start_with(file, "\xff\xd8\xff"))
        return 0;
    int shrink = 2 << size % 3;
    struct arena *arena = arena_new();
    struct error error = { 0 };
    struct picture *picture = picture_open(arena, file, MOST_PIXELS, &error);
    if (!picture || !read_shrunk(arena, picture, shrink, &error))
        fuzz_expect_refusal(&error);
    if (picture)
        fuzz_expect(compare_skimming(arena, file, shrink) != SKIMMING_DIFFERS,
                    "skimming gives libjpeg's pixels, or stops");
    arena_free(arena);
    return 0;
}
