/* A PNG or APNG file. Its checksums are repaired first, or few mutations would get past them. */
#include "fuzz.h"

#include "image/picture.h"
#include "image/png_chunks.h"

#include <isa-l/crc.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, MOST_PIXELS = 128 * 128, MOST_FRAMES_READ = 6, CANVAS_SIDE = 9 };

/* A checksum of zero is left alone, so that refusals are reached too. */
static void repair_checksums(struct bytes chunks)
{
    for (struct chunk chunk; chunk_take(&chunks, &chunk);) {
        uint8_t *checksum = (uint8_t *)chunk.content.data + chunk.content.size;
        if (png_get_uint_32(checksum))
            png_save_uint_32(checksum, crc32_gzip_refl(0, chunk.whole.data + 4, chunk.content.size + 4));
    }
}

static bool read_frame(struct arena *arena, struct picture *picture, int frame, struct image *canvas)
{
    const struct picture_info *info = picture_info(picture);
    struct placement placement = { { 0, 0, info->width, info->height },
                                   { 0, 0, CANVAS_SIDE, CANVAS_SIDE },
                                   .nearest = info->width % 4 != 0 };
    struct error error = { 0 };
    bool read = image_new(arena, CANVAS_SIDE, CANVAS_SIDE, canvas, &error) &&
                picture_read(picture, frame, &placement, canvas, &error);
    if (!read)
        fuzz_expect_refusal(&error);
    return read;
}

static void read_frames(struct arena *arena, struct picture *picture)
{
    int count = LESSER(picture_info(picture)->frame_count, MOST_FRAMES_READ);
    struct image frames[MOST_FRAMES_READ], again;
    for (int frame = 0; frame < count; frame++)
        if (!read_frame(arena, picture, frame, &frames[frame]))
            return;
    int earlier = (count - 1) / 2;
    fuzz_expect(read_frame(arena, picture, earlier, &again) &&
                    memcmp(again.pixels, frames[earlier].pixels, image_size(&again)) == 0,
                "a frame is the same when it is read out of order");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SIGNATURE_SIZE || !png_decoder.matches((struct bytes){ data, size }))
        return 0;
    /* Not from the arena, whose padding would hide a read just past the end. */
    uint8_t *file = memcpy(arena_require(malloc(size)), data, size);
    repair_checksums((struct bytes){ file + SIGNATURE_SIZE, size - SIGNATURE_SIZE });
    struct arena *arena = arena_new();
    struct error error = { 0 };
    struct picture *picture = picture_open(arena, (struct bytes){ file, size }, MOST_PIXELS, &error);
    if (picture)
        read_frames(arena, picture);
    else
        fuzz_expect_refusal(&error);
    arena_free(arena);
    free(file);
    return 0;
}
