/* A sprite sheet: one PNG grid. The join takes the frames in order, and holds one row of tiles at a time. */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <math.h>
#include <string.h>

enum { MOST_SIDE = 16384, BAND_LINES = 32 };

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

/* Lays the frames from `first` side by side in `row`, whose pixels are `lines`. */
static bool fill_row(struct encoding *encoding, struct png_writer *writer, int first, struct raster row,
                     uint8_t *lines, struct error *error)
{
    size_t tile_size = (size_t)encoding->clip.width * row.channels,
           line_size = (size_t)row.width * row.channels;
    int count = LESSER(encoding->sheet_columns, encoding->clip.frame_count - first);
    if (count < encoding->sheet_columns)
        memset(lines, 0, line_size * row.height);
    for (int column = 0; column < count; column++) {
        if (!patch_find_whole(&writer->patch, encoding, first + column, error))
            return false;
        struct raster tile = png_writer_pack(writer, patch_read(&writer->patch), row.channels);
        for (int y = 0; y < row.height; y++)
            memcpy(lines + y * line_size + column * tile_size, tile.data + y * tile_size, tile_size);
    }
    return true;
}

/* In bands, each with the filter that suits it. */
static void write_row(struct png_writer *writer, struct raster row, bool is_last, png_structp png)
{
    for (int y = 0; y < row.height; y += BAND_LINES) {
        struct raster band = { row.data + (size_t)y * row.width * row.channels, row.width,
                               LESSER(BAND_LINES, row.height - y), row.channels };
        writer->deflated->size = 0;
        png_rows_add(writer->rows, band, is_last && y + band.height == row.height);
        if (writer->deflated->size > 0)
            png_writer_chunk(png, "IDAT", buffer_bytes(writer->deflated));
    }
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    (void)pieces;
    const struct clip *clip = &encoding->clip;
    struct grid grid = grid_for(clip);
    encoding->sheet_columns = grid.columns;
    encoding->result_width = grid.columns * clip->width;
    encoding->result_height = grid.rows * clip->height;
    struct png_writer *writer = png_writer_of(encoding, error);
    struct image room;
    if (!writer || !image_new(encoding->arena, encoding->result_width, clip->height, &room, error))
        return false;
    struct raster row = { room.pixels, room.width, room.height, channels_for(encoding) };
    png_structp png = png_writer_begin(
        encoding, (struct raster){ NULL, row.width, encoding->result_height, row.channels }, out);
    png_rows_begin(writer->rows, writer->deflated);
    bool filled = true;
    for (int i = 0;
         i < grid.rows && (filled = fill_row(encoding, writer, i * grid.columns, row, room.pixels, error));
         i++)
        write_row(writer, row, i == grid.rows - 1, png);
    png_writer_end(png);
    return filled;
}

const struct encoder sheet_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_animations = true,
    .has_alpha = true,
    .plan = plan_sheet,
    .join = join,
};
