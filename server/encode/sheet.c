/*
 * A sprite sheet: one PNG grid. A row of tiles is a batch, and a piece is a `struct heading` and some of that
 * row's lines, deflated.
 */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <isa-l/crc.h>
#include <math.h>
#include <string.h>

enum {
    MOST_SIDE = 16384,
    BAND_LINES = 32,        /* each band gets the filter that suits it */
    PIECE_PIXELS = 1 << 18, /* about; matches cannot reach into the piece before */
};

struct heading {
    struct inflated lines;
    uint32_t checksum; /* of the body */
};

struct grid {
    int columns, rows;
};

static int divide_up(int total, int part)
{
    return (total + part - 1) / part;
}

/* As many columns as rows, or as near to that as fits. Its height may still be over the limit. */
static struct grid grid_for(const struct clip *clip)
{
    int most_columns = GREATER(MOST_SIDE / clip->width, 1), most_rows = GREATER(MOST_SIDE / clip->height, 1);
    int square = (int)ceil(sqrt(clip->frame_count)), least_columns = divide_up(clip->frame_count, most_rows);
    int columns = CLAMP(square, least_columns, most_columns);
    return (struct grid){ columns, divide_up(clip->frame_count, columns) };
}

/* Cells after the last frame are transparent, even in an opaque clip. */
static int channels_for(const struct encoding *encoding)
{
    struct grid grid = grid_for(&encoding->clip);
    int channels = png_writer_channels(encoding);
    return channels == 3 && grid.columns * grid.rows > encoding->clip.frame_count ? 4 : channels;
}

static bool plan_sheet(struct encoding *encoding, struct buffer *plan, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    int most_frames = (MOST_SIDE / clip->width) * (MOST_SIDE / clip->height);
    if (clip->frame_count > most_frames)
        return error_set(error, ERROR_OVER_LIMIT,
                         "A sheet is at most %d pixels a side, which holds %d frames of %d x %d, not %d. Ask "
                         "for fewer or smaller frames, or for format=zip.",
                         MOST_SIDE, most_frames, clip->width, clip->height, clip->frame_count);
    return png_writer_plan(encoding, plan, error);
}

static int lines_per_piece(const struct clip *clip)
{
    return divide_up(PIECE_PIXELS, grid_for(clip).columns * clip->width * BAND_LINES) * BAND_LINES;
}

static struct batch batch_for(const struct clip *clip)
{
    return (struct batch){ grid_for(clip).columns, divide_up(clip->height, lines_per_piece(clip)) };
}

/* The same `lines` of the first `count` frames of the batch, side by side. Valid until the next call. */
static struct raster gather_band(struct encoding *encoding, struct png_writer *writer, int count,
                                 struct rect lines)
{
    int columns = grid_for(&encoding->clip).columns, channels = channels_for(encoding);
    size_t tile_size = (size_t)lines.width * channels, line_size = tile_size * columns;
    uint8_t *band = buffer_reserve(writer->gathered, line_size * lines.height);
    if (count < columns)
        memset(band, 0, line_size * lines.height);
    for (int column = 0; column < count; column++) {
        patch_select(&writer->patch, &encoding->batch[column], lines);
        struct image pixels = patch_read(&writer->patch);
        struct raster tile = png_writer_pack(writer, &pixels, channels);
        for (int y = 0; y < lines.height; y++)
            memcpy(band + y * line_size + column * tile_size, tile.data + y * tile_size, tile_size);
    }
    return (struct raster){ band, columns * lines.width, lines.height, channels };
}

static bool encode_piece(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer)
        return false;
    struct batch batch = batch_for(clip);
    struct batch_reach reach = batch_reach(batch, clip->frame_count, index);
    int count = reach.end - reach.first;
    int top = index % batch.pieces * lines_per_piece(clip),
        bottom = LESSER(top + lines_per_piece(clip), clip->height);
    struct heading heading = { 0 };
    buffer_append(piece, &heading, sizeof heading);
    deflater_begin_part(writer->deflater, piece);
    for (int y = top; y < bottom; y += BAND_LINES) {
        struct rect lines = { 0, y, clip->width, LESSER(BAND_LINES, bottom - y) };
        png_rows_add(writer->rows, gather_band(encoding, writer, count, lines), writer->deflater, false);
    }
    heading.lines = deflater_end_part(writer->deflater);
    heading.checksum = crc32_gzip_refl(0, piece->data + sizeof heading, piece->size - sizeof heading);
    memcpy(piece->data, &heading, sizeof heading);
    return true;
}

static bool join(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)error;
    const struct clip *clip = &encoding->clip;
    struct grid grid = grid_for(clip);
    encoding->sheet_columns = grid.columns;
    encoding->result_width = grid.columns * clip->width;
    encoding->result_height = grid.rows * clip->height;
    struct raster shape = { NULL, encoding->result_width, encoding->result_height, channels_for(encoding) };
    png_structp png = png_writer_begin(encoding, shape, out);
    struct inflated all = { 1, 0 };
    for (int i = 0, count = grid.rows * batch_for(clip).pieces; i < count; i++) {
        const struct heading *heading = pieces[i].heading;
        png_writer_long_chunk(png, "IDAT", i == 0 ? deflater_header : bytes_of_text(""), encoding->splicer,
                              pieces[i].body, heading->checksum);
        all = deflater_sum(all, heading->lines);
    }
    struct buffer *ending = buffer_new(encoding->arena);
    deflater_append_ending(ending, all);
    png_writer_chunk(png, "IDAT", buffer_bytes(ending));
    png_writer_end(png);
    return true;
}

const struct encoder sheet_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_animations = true,
    .has_alpha = true,
    .heading_size = sizeof(struct heading),
    .plan = plan_sheet,
    .batch = batch_for,
    .piece = encode_piece,
    .join = join,
};
