#include "encode/png_writer.h"

#include <stdlib.h>

struct png_writer *png_writer_of(struct encoding *encoding, struct error *error)
{
    if (encoding->scratch)
        return encoding->scratch;
    struct png_writer *writer = ARENA_NEW(encoding->arena, struct png_writer);
    if (!patch_init(&writer->patch, encoding, error))
        return NULL;
    writer->rows = png_rows_new(encoding->arena);
    writer->packed = buffer_new(encoding->arena);
    return encoding->scratch = writer;
}

int png_writer_channels(const struct encoding *encoding)
{
    return encoding->clip.opaque ? 3 : 4;
}

VECTORISED static void drop_alpha(const uint8_t *pixels, size_t count, uint8_t *restrict out)
{
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            out[i * 3 + channel] = pixels[i * 4 + channel];
}

struct raster png_writer_pack(struct png_writer *writer, int channels)
{
    const struct image *image = &writer->patch.image;
    struct raster raster = { image->pixels, image->width, image->height, channels };
    if (channels == 4)
        return raster;
    size_t count = image_size(image) / 4;
    uint8_t *packed = buffer_reserve(writer->packed, count * channels);
    drop_alpha(image->pixels, count, packed);
    raster.data = packed;
    return raster;
}

void png_writer_deflate(struct png_writer *writer, int channels, struct buffer *out)
{
    png_rows_begin(writer->rows, out);
    png_rows_add(writer->rows, png_writer_pack(writer, channels), true);
}

/* A failed write stays in the file's error flag, so libpng has no failure to jump out with. */
static void write_to_file(png_structp png, png_bytep data, size_t size)
{
    fwrite(data, 1, size, png_get_io_ptr(png));
}

png_structp png_writer_begin(const struct encoding *encoding, struct raster shape, FILE *out)
{
    (void)encoding;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        abort();
    png_set_write_fn(png, out, write_to_file, NULL);
    png_set_IHDR(png, info, shape.width, shape.height, 8,
                 shape.channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_destroy_info_struct(png, &info);
    return png;
}

void png_writer_chunk(png_structp png, const char *name, struct bytes content)
{
    png_write_chunk(png, (png_const_bytep)name, content.data, content.size);
}

void png_writer_end(png_structp png)
{
    png_writer_chunk(png, "IEND", (struct bytes){ 0 });
    png_destroy_write_struct(&png, NULL);
}
