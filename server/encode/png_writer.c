#include "encode/png_writer.h"

#include <isa-l/crc.h>
#include <stdlib.h>
#include <zlib.h>

bool png_writer_plan(struct encoding *encoding, struct buffer *plan, struct error *error)
{
    const struct fidelity *fidelity = &encoding->clip.fidelity;
    if (fidelity->colors == 0)
        return true;
    struct palette palette = { 0 };
    if (!palette_choose(encoding, fidelity->alpha_levels, 0, &palette, error))
        return false;
    buffer_append(plan, &palette, sizeof palette);
    return true;
}

/* NULL if there is none. */
static const struct palette *palette_of(const struct encoding *encoding)
{
    return encoding->clip.fidelity.colors > 0 ? (const struct palette *)encoding->plan.data : NULL;
}

struct png_writer *png_writer_of(struct encoding *encoding, struct error *error)
{
    if (encoding->scratch)
        return encoding->scratch;
    struct png_writer *writer = ARENA_NEW(encoding->arena, struct png_writer);
    if (!patch_init(&writer->patch, encoding, error))
        return NULL;
    writer->rows = png_rows_new(encoding->arena);
    writer->deflater = deflater_new(encoding->arena);
    if (palette_of(encoding))
        writer->dither = dither_new(encoding->arena, palette_of(encoding), encoding->clip.fidelity.quality);
    writer->packed = buffer_new(encoding->arena);
    writer->deflated = buffer_new(encoding->arena);
    writer->gathered = buffer_new(encoding->arena);
    return encoding->scratch = writer;
}

int png_writer_channels(const struct encoding *encoding)
{
    if (palette_of(encoding))
        return 1;
    return encoding->clip.opaque ? 3 : 4;
}

VECTORISED static void drop_alpha(const uint8_t *pixels, size_t count, uint8_t *restrict out)
{
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            out[i * 3 + channel] = pixels[i * 4 + channel];
}

struct raster png_writer_pack(struct png_writer *writer, const struct image *image, int channels)
{
    struct raster raster = { image->pixels, image->width, image->height, channels };
    if (channels == 4)
        return raster;
    size_t count = image_size(image) / 4;
    uint8_t *packed = buffer_reserve(writer->packed, count * channels);
    if (channels == 1)
        dither_map(writer->dither, writer->patch.frame, writer->patch.rect, packed);
    else
        drop_alpha(image->pixels, count, packed);
    raster.data = packed;
    return raster;
}

struct bytes png_writer_deflate(struct png_writer *writer, struct raster raster)
{
    writer->deflated->size = 0;
    deflater_begin(writer->deflater, writer->deflated);
    png_rows_add(writer->rows, raster, writer->deflater, true);
    return buffer_bytes(writer->deflated);
}

/* A failed write stays in the file's error flag, so libpng has no failure to jump out with. */
static void write_to_file(png_structp png, png_bytep data, size_t size)
{
    fwrite(data, 1, size, png_get_io_ptr(png));
}

static void set_palette(png_structp png, png_infop info, const struct palette *palette)
{
    png_color colors[PALETTE_MOST];
    png_byte alphas[PALETTE_MOST];
    for (int i = 0; i < palette->count; i++) {
        const uint8_t *entry = palette->entries[i];
        colors[i] = (png_color){ entry[0], entry[1], entry[2] };
        alphas[i] = entry[3];
    }
    png_set_PLTE(png, info, colors, palette->count);
    png_set_tRNS(png, info, alphas, palette->translucent_count, NULL);
}

png_structp png_writer_begin(const struct encoding *encoding, struct raster shape, FILE *out)
{
    static const int color_types[] = {
        [1] = PNG_COLOR_TYPE_PALETTE, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        abort();
    png_set_write_fn(png, out, write_to_file, NULL);
    png_set_IHDR(png, info, shape.width, shape.height, 8, color_types[shape.channels], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (palette_of(encoding))
        set_palette(png, info, palette_of(encoding));
    png_write_info(png, info);
    png_destroy_info_struct(png, &info);
    return png;
}

void png_writer_long_chunk(png_structp png, const char *name, struct bytes start, struct splicer *splicer,
                           struct excerpt rest, uint32_t rest_checksum)
{
    enum { FIELD_SIZE = 4 };
    uint8_t length[FIELD_SIZE], checksum[FIELD_SIZE];
    /* png_write_chunk's checksum would be a tenth of a still's cost. */
    uint32_t start_checksum =
        crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)name, FIELD_SIZE), start.data, start.size);
    png_save_uint_32(length, start.size + rest.size);
    png_save_uint_32(checksum, crc32_combine(start_checksum, rest_checksum, (z_off_t)rest.size));
    FILE *out = png_get_io_ptr(png);
    fwrite(length, 1, FIELD_SIZE, out);
    fwrite(name, 1, FIELD_SIZE, out);
    fwrite(start.data, 1, start.size, out);
    splicer_write(splicer, out, rest);
    fwrite(checksum, 1, FIELD_SIZE, out);
}

void png_writer_chunk(png_structp png, const char *name, struct bytes content)
{
    png_writer_long_chunk(png, name, content, NULL, (struct excerpt){ .data = content.data }, 0);
}

void png_writer_end(png_structp png)
{
    png_writer_chunk(png, "IEND", bytes_of_text(""));
    png_destroy_write_struct(&png, NULL);
}
