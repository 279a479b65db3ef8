/*
 * A sprite sheet: one PNG grid, row by row. A piece is one tile, deflated, each byte less the one above it.
 * Joining inflates a row of tiles side by side, a few lines at a time, so no whole frame is ever held.
 */
#include "encode/formats.h"
#include "encode/png_writer.h"

#include <isa-l/igzip_lib.h>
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

static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer || !patch_find_whole(&writer->patch, encoding, index, error))
        return false;
    const struct image *image = patch_read(&writer->patch);
    png_rows_stash(writer->rows, png_writer_pack(writer, image, channels_for(encoding)), piece);
    return true;
}

struct sheet {
    const struct clip *clip;
    struct grid grid;
    size_t tile_size, line_size; /* bytes in one line of a tile, and of the sheet */
    struct inflate_state *tiles; /* one a column */
    uint8_t *above;              /* the line before the band */
    uint8_t *band;               /* BAND_LINES lines, directly after it */
};

static void open_tiles(struct sheet *sheet, const struct bytes *pieces, int count)
{
    memset(sheet->above, 0, sheet->line_size * (1 + BAND_LINES));
    for (int i = 0; i < count; i++) {
        struct inflate_state *tile = &sheet->tiles[i];
        isal_inflate_init(tile);
        tile->crc_flag = ISAL_ZLIB;
        tile->next_in = (uint8_t *)pieces[i].data;
        tile->avail_in = pieces[i].size;
    }
}

VECTORISED static void add_line(uint8_t *restrict line, const uint8_t *restrict above, size_t size)
{
    for (size_t i = 0; i < size; i++)
        line[i] += above[i];
}

static void read_band(struct sheet *sheet, int tile_count, int lines)
{
    for (int i = 0; i < tile_count; i++)
        for (int y = 0; y < lines; y++) {
            uint8_t *line = sheet->band + y * sheet->line_size + i * sheet->tile_size;
            sheet->tiles[i].next_out = line;
            sheet->tiles[i].avail_out = sheet->tile_size;
            isal_inflate(&sheet->tiles[i]);
            add_line(line, line - sheet->line_size, sheet->tile_size);
        }
    memcpy(sheet->above, sheet->band + (lines - 1) * sheet->line_size, sheet->line_size);
}

static void write_tiles(struct sheet *sheet, const struct bytes *pieces, struct raster band,
                        struct png_writer *writer, png_structp png)
{
    const struct clip *clip = sheet->clip;
    png_rows_begin(writer->rows, writer->deflated);
    for (int first = 0; first < clip->frame_count; first += sheet->grid.columns) {
        int count = LESSER(sheet->grid.columns, clip->frame_count - first);
        open_tiles(sheet, pieces + first, count);
        for (int y = 0; y < clip->height; y += BAND_LINES) {
            band.height = LESSER(BAND_LINES, clip->height - y);
            read_band(sheet, count, band.height);
            writer->deflated->size = 0;
            png_rows_add(writer->rows, band,
                         first + count == clip->frame_count && y + band.height == clip->height);
            if (writer->deflated->size > 0)
                png_writer_chunk(png, "IDAT", buffer_bytes(writer->deflated));
        }
    }
}

static bool join(struct encoding *encoding, const struct bytes *pieces, FILE *out, struct error *error)
{
    struct png_writer *writer = png_writer_of(encoding, error);
    if (!writer)
        return false;
    struct sheet sheet = { .clip = &encoding->clip, .grid = grid_for(&encoding->clip) };
    int channels = channels_for(encoding);
    sheet.tile_size = (size_t)sheet.clip->width * channels;
    sheet.line_size = sheet.tile_size * sheet.grid.columns;
    sheet.tiles = ARENA_ARRAY(encoding->arena, struct inflate_state, sheet.grid.columns);
    sheet.above = arena_alloc(encoding->arena, sheet.line_size * (1 + BAND_LINES));
    sheet.band = sheet.above + sheet.line_size;

    encoding->sheet_columns = sheet.grid.columns;
    encoding->result_width = sheet.grid.columns * sheet.clip->width;
    encoding->result_height = sheet.grid.rows * sheet.clip->height;
    struct raster whole = { sheet.band, encoding->result_width, encoding->result_height, channels };
    png_structp png = png_writer_begin(encoding, whole, out);
    write_tiles(&sheet, pieces, whole, writer, png);
    png_writer_end(png);
    return true;
}

const struct encoder sheet_encoder = {
    .media_type = "image/png",
    .extension = "png",
    .makes_animations = true,
    .has_alpha = true,
    .plan = plan_sheet,
    .frame = encode_frame,
    .join = join,
};
