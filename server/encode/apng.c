/* Animated PNG. A piece is a `struct heading` and deflated rows, or empty when its frame repeats. */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <isa-l/crc.h>

enum { DISPOSE_NONE = 0 };

struct heading {
    struct placement placement;
    uint32_t checksum; /* of the rows alone */
};

/* A fourth channel costs about a fifth more, so it must save more than that. */
static const float WORTH_BLENDING = 0.2f;

/*
 * An opaque clip is RGB, unless a sample from its middle shows that skipping unchanged pixels, which takes
 * alpha, saves more. The plan is then one byte, the number of channels; otherwise it is png_writer_plan's.
 */
static bool plan_animation(struct encoding *encoding, struct buffer *plan, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    if (!clip->opaque || clip->fidelity.colors > 0 || clip->frame_count < 2)
        return png_writer_plan(encoding, plan, error);
    struct patch sample = { 0 };
    if (!patch_find_change(&sample, encoding, clip->frame_count / 2, error))
        return false;
    uint8_t channels = patch_unchanged_detail(&sample) > WORTH_BLENDING ? 4 : 3;
    buffer_append(plan, &channels, 1);
    return true;
}

static int channels_for(const struct encoding *encoding)
{
    return encoding->plan.size == 1 ? encoding->plan.data[0] : png_writer_channels(encoding);
}

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer || !patch_find_change(&writer->patch, encoding, index, error))
        return false;
    struct patch *patch = &writer->patch;
    if (patch->rect.width == 0)
        return true;
    int channels = channels_for(encoding);
    if (channels == 1)
        patch_widen(patch, 1, 1); /* dithering looks at a pixel's neighbours */
    patch_cut(patch);
    if (channels == 4)
        patch_drop_unchanged(patch);
    struct bytes rows = png_writer_deflate(writer, png_writer_pack(writer, &patch->image, channels));
    struct heading heading = { { patch->rect, patch->blends }, crc32_gzip_refl(0, rows.data, rows.size) };
    buffer_append(piece, &heading, sizeof heading);
    buffer_append(piece, rows.data, rows.size);
    return true;
}

static void write_animation_control(png_structp png, const struct clip *clip, const struct piece *pieces)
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
                                const struct piece *pieces, int index)
{
    const struct placement *placement = &((const struct heading *)pieces[index].heading)->placement;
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

/* The first frame's rows are an IDAT chunk; the others' are fdAT, which begins with its sequence number. */
static void write_frame_data(png_structp png, struct splicer *splicer, bool is_first, uint32_t sequence,
                             struct piece piece)
{
    uint8_t number[4];
    png_save_uint_32(number, sequence);
    png_writer_long_chunk(png, is_first ? "IDAT" : "fdAT",
                          (struct bytes){ number, is_first ? 0 : sizeof number }, splicer, piece.body,
                          ((const struct heading *)piece.heading)->checksum);
}

static bool join(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)error;
    const struct clip *clip = &encoding->clip;
    struct raster shape = { NULL, clip->width, clip->height, channels_for(encoding) };
    png_structp png = png_writer_begin(encoding, shape, out);
    write_animation_control(png, clip, pieces);
    uint32_t sequence = 0;
    for (int i = 0; i < clip->frame_count; i = changes_next(clip, pieces, i)) {
        write_frame_control(png, sequence++, clip, pieces, i);
        write_frame_data(png, encoding->splicer, i == 0, sequence, pieces[i]);
        sequence += i > 0;
    }
    png_writer_end(png);
    return true;
}

const struct encoder apng_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_animations = true,
    .has_alpha = true,
    .looks_back = true,
    .most_fps = BROWSER_MOST_FPS,
    .heading_size = sizeof(struct heading),
    .plan = plan_animation,
    .piece = encode_frame,
    .join = join,
};
