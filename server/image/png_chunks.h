/* What the two halves of the PNG reader share: read_png.c reads the chunks, png_pixels.c the pixels. */
#pragma once

#include "image/decoder.h"

/* Length and type come before a chunk's content, and a checksum after it. */
enum { CHUNK_HEAD = 8, CHUNK_TAIL = 4, CHUNK_SEQUENCE = 4 };

struct chunk {
    struct bytes whole, content;
};

/* A source's state. Chunks that the file lacks are empty. */
struct png_file {
    struct chunk header, palette, transparency;
    struct bytes still; /* from the first IDAT chunk on */
};

/* Takes a chunk from the front of `rest`. False if it is not all there. */
bool chunk_take(struct bytes *rest, struct chunk *chunk);

bool chunk_is(const struct chunk *chunk, const char *type);

/* Compares the checksum. */
bool chunk_is_intact(const struct chunk *chunk);

bool png_pixels_decode(const struct source *source, const struct decoding *decoding, struct error *error);
