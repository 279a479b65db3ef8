/* A PNG still. Its piece is the number of channels, in one byte, and then the deflated rows. */
#include "encode/formats.h"
#include "encode/png_writer.h"

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer || !patch_find_whole(&writer->patch, encoding, index, error))
        return false;
    patch_cut(&writer->patch);
    uint8_t channels = png_writer_channels(encoding);
    if (channels == 4 && image_is_opaque(&writer->patch.image))
        channels = 3;
    buffer_append(piece, &channels, 1);
    png_writer_deflate(writer, channels, piece);
    return true;
}

void png_write_piece(const struct encoding *encoding, struct bytes piece, FILE *out)
{
    struct raster shape = { NULL, encoding->clip.width, encoding->clip.height, piece.data[0] };
    png_structp png = png_writer_begin(encoding, shape, out);
    png_writer_chunk(png, "IDAT", (struct bytes){ piece.data + 1, piece.size - 1 });
    png_writer_end(png);
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    (void)error;
    png_write_piece(encoding, pieces[0], out);
    return true;
}

const struct encoder png_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_stills = true,
    .has_alpha = true,
    .frame = encode_frame,
    .join = join,
};
