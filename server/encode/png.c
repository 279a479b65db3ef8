/* A PNG still. Its piece is the whole file. */
#include "encode/formats.h"
#include "encode/png_writer.h"

static ssize_t append_to_buffer(void *buffer, const char *data, size_t size)
{
    buffer_append(buffer, data, size);
    return (ssize_t)size;
}

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer || !patch_find_whole(&writer->patch, encoding, index, error))
        return false;
    struct image image = patch_read(&writer->patch);
    int channels = png_writer_channels(encoding);
    if (channels == 4 && encoding->clip.frame_count == 1 && image_is_opaque(&image))
        channels = 3;
    struct raster raster = png_writer_pack(writer, &image, channels);

    FILE *out = fopencookie(piece, "w", (cookie_io_functions_t){ .write = append_to_buffer });
    if (!out)
        return error_out_of_memory(error, "to write a PNG");
    png_structp png = png_writer_begin(encoding, raster, out);
    png_writer_chunk(png, "IDAT", png_writer_deflate(writer, raster));
    png_writer_end(png);
    fclose(out);
    return true;
}

const struct encoder png_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_stills = true,
    .has_alpha = true,
    .plan = png_writer_plan,
    .piece = encode_frame,
    .join = formats_join_still,
};
