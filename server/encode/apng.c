/* Animated PNG. A piece is a `struct placement` and deflated rows, or empty when its frame repeats. */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/png_writer.h"

enum { DISPOSE_NONE = 0 };

struct placement {
    struct rect rect;
    int blends;
};

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer || !patch_find_change(&writer->patch, encoding, index, error))
        return false;
    struct patch *patch = &writer->patch;
    if (patch->rect.width == 0)
        return true;
    int channels = png_writer_channels(encoding);
    patch_cut(patch);
    if (channels == 4)
        patch_drop_unchanged(patch);
    struct placement placement = { patch->rect, patch->blends };
    buffer_append(piece, &placement, sizeof placement);
    struct bytes rows = png_writer_deflate(writer, png_writer_pack(writer, channels));
    buffer_append(piece, rows.data, rows.size);
    return true;
}

static void write_animation_control(png_structp png, const struct clip *clip, const struct bytes *pieces)
{
    uint32_t count = 0;
    for (int i = 0; i < clip->frame_count; i = changes_next(clip, pieces, i))
        count++;
    uint8_t fields[8];
    png_save_uint_32(fields, count);
    png_save_uint_32(fields + 4, clip->plays);
    png_writer_chunk(png, "acTL", (struct bytes){ fields, sizeof fields });
}

/* A delay is a fraction of two 16-bit numbers, so one of over a minute needs coarser ticks. */
static void save_delay(uint8_t *fields, const struct clip *clip, int first, int end)
{
    int ticks_per_second = MILLISECONDS;
    while (ticks_per_second > 1 && changes_delay(clip, first, end, ticks_per_second) > UINT16_MAX)
        ticks_per_second /= 10;
    png_save_uint_16(fields, changes_delay(clip, first, end, ticks_per_second));
    png_save_uint_16(fields + 2, ticks_per_second);
}

static void write_frame_control(png_structp png, uint32_t sequence, const struct clip *clip,
                                const struct bytes *pieces, int index)
{
    const struct placement *placement = (const struct placement *)pieces[index].data;
    uint8_t fields[26];
    png_save_uint_32(fields, sequence);
    png_save_uint_32(fields + 4, placement->rect.width);
    png_save_uint_32(fields + 8, placement->rect.height);
    png_save_uint_32(fields + 12, placement->rect.x);
    png_save_uint_32(fields + 16, placement->rect.y);
    save_delay(fields + 20, clip, index, changes_next(clip, pieces, index));
    fields[24] = DISPOSE_NONE;
    fields[25] = placement->blends;
    png_writer_chunk(png, "fcTL", (struct bytes){ fields, sizeof fields });
}

static void write_frame_data(png_structp png, uint32_t sequence, struct bytes rows)
{
    uint8_t number[4];
    png_save_uint_32(number, sequence);
    png_write_chunk_start(png, (png_const_bytep) "fdAT", sizeof number + rows.size);
    png_write_chunk_data(png, number, sizeof number);
    png_write_chunk_data(png, rows.data, rows.size);
    png_write_chunk_end(png);
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    (void)error;
    const struct clip *clip = &encoding->clip;
    struct raster shape = { NULL, clip->width, clip->height, png_writer_channels(encoding) };
    png_structp png = png_writer_begin(encoding, shape, out);
    write_animation_control(png, clip, pieces);
    uint32_t sequence = 0;
    for (int i = 0; i < clip->frame_count; i = changes_next(clip, pieces, i)) {
        struct bytes rows = { pieces[i].data + sizeof(struct placement),
                              pieces[i].size - sizeof(struct placement) };
        write_frame_control(png, sequence++, clip, pieces, i);
        if (i == 0)
            png_writer_chunk(png, "IDAT", rows);
        else
            write_frame_data(png, sequence++, rows);
    }
    png_writer_end(png);
    return true;
}

const struct encoder apng_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_animations = true,
    .has_alpha = true,
    .most_fps = BROWSER_MOST_FPS,
    .plan = png_writer_plan,
    .frame = encode_frame,
    .join = join,
};
