/* What the formats made of PNG share: PNG itself, APNG, the frames of a ZIP and sprite sheets. */
#pragma once

#include "encode/dither.h"
#include "encode/patch.h"
#include "encode/png_rows.h"

#include <png.h>

struct png_writer {
    struct patch patch;
    struct png_rows *rows;
    struct deflater *deflater;
    struct dither *dither; /* NULL without a palette */
    struct buffer *packed, *deflated;
    struct buffer *gathered; /* lines of a sheet */
};

/* An encoder's `plan`: chooses a palette if the clip asks for one. */
bool png_writer_plan(struct encoding *encoding, struct buffer *plan, struct error *error);

/* The encoding's writer, made on first use. NULL on failure. */
struct png_writer *png_writer_of(struct encoding *encoding, struct error *error);

/* Bytes a pixel for a clip whose frames must share one colour type. */
int png_writer_channels(const struct encoding *encoding);

/* The pixels of the writer's patch with that many channels. Valid until the next call. */
struct raster png_writer_pack(struct png_writer *writer, const struct image *image, int channels);

/* A whole picture as one zlib stream. Valid until the next call. */
struct bytes png_writer_deflate(struct png_writer *writer, struct raster raster);

/* Writes all that comes before the pixels. Add chunks with png_writer_chunk, then call png_writer_end. */
png_structp png_writer_begin(const struct encoding *encoding, struct raster shape, FILE *out);
void png_writer_chunk(png_structp png, const char *name, struct bytes content);
void png_writer_end(png_structp png);

/* A chunk that ends with the body of a piece, whose CRC-32 is known. */
void png_writer_long_chunk(png_structp png, const char *name, struct bytes start, struct splicer *splicer,
                           struct excerpt rest, uint32_t rest_checksum);
