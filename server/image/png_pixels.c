/*
 * libpng is shown the still, or one frame of an APNG, as a plain PNG with none of the optional chunks. ISA-L
 * inflates the pixels first, being much faster than zlib, and libpng gets them as stored blocks. The
 * commonest kinds of pixels go to png_unfilter.c instead, once libpng has passed the header.
 */
#include "image/png_chunks.h"
#include "image/png_unfilter.h"

#include <isa-l/igzip_lib.h>
#include <png.h>

enum { ZLIB_HEAD = 2, STORED_HEAD = 5, STORED_SIZE = 0xffff };

struct reader {
    const struct source *source;
    const struct decoding *decoding;
    struct error *error;
    png_structp png;
    png_infop info;
    int width, height;
    size_t pixels_missing;
    struct inflate_state *inflater;
    uint8_t *block;            /* one stored block */
    uint8_t *whole;            /* where the passes of an interlaced picture gather; otherwise NULL */
    struct unfilter *unfilter; /* NULL when libpng makes the rows */
};

static void fail(png_structp png, const char *message)
{
    const struct reader *reader = png_get_error_ptr(png);
    source_damaged(reader->source, message, reader->error);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void start_rows(png_structp png, png_infop info)
{
    struct reader *reader = png_get_progressive_ptr(png);
    bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    if (png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE && png_get_bit_depth(png, info) == 8 &&
        !interlaced && !png_get_valid(png, info, PNG_INFO_tRNS))
        reader->unfilter = unfilter_new(reader->decoding->arena, reader->width, reader->height,
                                        png_get_channels(png, info), reader->decoding->sink);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    png_read_update_info(png, info);
    if (!interlaced)
        return;
    size_t size = row_size(reader->source->layout, reader->width) * reader->height;
    reader->whole = arena_try_alloc(reader->decoding->arena, size);
    if (!reader->whole) {
        source_out_of_memory(reader->source, reader->error);
        png_longjmp(png, 1);
    }
}

static void gather_pass(struct reader *reader, const uint8_t *row, size_t y, int pass)
{
    size_t pixel = row_size(reader->source->layout, 1), count = PNG_PASS_COLS((size_t)reader->width, pass);
    uint8_t *out = reader->whole + PNG_ROW_FROM_PASS_ROW(y, pass) * reader->width * pixel;
    for (size_t x = 0; x < count; x++)
        for (size_t part = 0; part < pixel; part += 4)
            memcpy(out + PNG_COL_FROM_PASS_COL(x, pass) * pixel + part, row + x * pixel + part, 4);
    reader->pixels_missing -= count;
}

static void take_row(png_structp png, png_bytep row, png_uint_32 y, int pass)
{
    struct reader *reader = png_get_progressive_ptr(png);
    if (reader->whole) {
        gather_pass(reader, row, y, pass);
    } else {
        reader->decoding->sink.take(reader->decoding->sink.receiver, row);
        reader->pixels_missing -= reader->width;
    }
}

static void feed(const struct reader *reader, const void *data, size_t size)
{
    png_process_data(reader->png, reader->info, (png_bytep)data, size);
}

static void feed_chunk(const struct reader *reader, const char *type, struct bytes content)
{
    static const uint8_t unread_checksum[CHUNK_TAIL];
    uint8_t head[CHUNK_HEAD];
    png_save_uint_32(head, content.size);
    memcpy(head + 4, type, 4);
    feed(reader, head, sizeof head);
    feed(reader, content.data, content.size);
    feed(reader, unread_checksum, sizeof unread_checksum);
}

static void feed_header(const struct reader *reader)
{
    const struct png_file *file = reader->source->state;
    uint8_t header[13];
    memcpy(header, file->header.content.data, sizeof header);
    png_save_uint_32(header, reader->width);
    png_save_uint_32(header + 4, reader->height);
    feed(reader, reader->source->file.data, (size_t)(file->header.whole.data - reader->source->file.data));
    feed_chunk(reader, "IHDR", (struct bytes){ header, sizeof header });
    feed(reader, file->palette.whole.data, file->palette.whole.size);
    feed(reader, file->transparency.whole.data, file->transparency.whole.size);
}

/* Passes on what the block holds. */
static void feed_inflated(const struct reader *reader, unsigned size)
{
    if (reader->unfilter) {
        if (!unfilter_take(reader->unfilter, (struct bytes){ reader->block + STORED_HEAD, size }))
            png_error(reader->png, "a row has no known filter");
    } else if (reader->pixels_missing) {
        memcpy(reader->block, (uint8_t[]){ 0, size & 255, size >> 8, ~size & 255, ~size >> 8 & 255 },
               STORED_HEAD);
        feed_chunk(reader, "IDAT", (struct bytes){ reader->block, STORED_HEAD + size });
    }
}

static void feed_deflated(const struct reader *reader, struct bytes deflated)
{
    struct inflate_state *inflater = reader->inflater;
    inflater->next_in = (uint8_t *)deflated.data;
    inflater->avail_in = deflated.size;
    do {
        inflater->next_out = reader->block + STORED_HEAD;
        inflater->avail_out = STORED_SIZE;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            png_error(reader->png, "its pixels cannot be decompressed");
        feed_inflated(reader, STORED_SIZE - inflater->avail_out);
    } while (inflater->avail_out == 0);
}

static void feed_pixels(const struct reader *reader, struct bytes rest)
{
    feed_chunk(reader, "IDAT", (struct bytes){ (const uint8_t *)"\x78\x01", ZLIB_HEAD });
    isal_inflate_init(reader->inflater);
    reader->inflater->crc_flag = ISAL_ZLIB;
    struct chunk chunk;
    while (reader->inflater->block_state != ISAL_BLOCK_FINISH && chunk_take(&rest, &chunk) &&
           !chunk_is(&chunk, "fcTL")) {
        size_t skipped = chunk_is(&chunk, "fdAT") ? CHUNK_SEQUENCE : 0;
        if ((!skipped && !chunk_is(&chunk, "IDAT")) || chunk.content.size <= skipped)
            continue;
        if (!chunk_is_intact(&chunk))
            png_error(reader->png, "its pixels fail their checksum");
        feed_deflated(reader, bytes_after(chunk.content, skipped));
    }
    if (reader->unfilter ? unfilter_rows_missing(reader->unfilter) > 0 : reader->pixels_missing > 0)
        png_error(reader->png, "some of its pixels are missing");
}

static bool read_pixels(struct reader *reader, struct bytes chunks)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    png_set_crc_action(reader->png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_option(reader->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_set_check_for_invalid_index(reader->png, 0);
    png_set_progressive_read_fn(reader->png, reader, start_rows, take_row, NULL);
    feed_header(reader);
    feed_pixels(reader, chunks);
    if (reader->whole)
        rows_send(reader->decoding->sink, reader->whole, row_size(reader->source->layout, reader->width),
                  reader->height);
    return true;
}

bool png_pixels_decode(const struct source *source, const struct decoding *decoding, struct error *error)
{
    const struct png_file *file = source->state;
    const struct patch *patch = decoding->patch;
    struct reader reader = {
        .source = source,
        .decoding = decoding,
        .error = error,
        .inflater = ARENA_NEW(decoding->arena, struct inflate_state),
        .block = arena_alloc(decoding->arena, STORED_HEAD + STORED_SIZE),
        .width = patch ? patch->area.width : source->width,
        .height = patch ? patch->area.height : source->height,
    };
    reader.pixels_missing = (size_t)reader.width * reader.height;
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, fail, ignore_warning);
    reader.info = png_create_info_struct(reader.png);
    bool decoded = reader.info ? read_pixels(&reader, patch ? patch->data : file->still)
                               : source_out_of_memory(source, error);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return decoded;
}
