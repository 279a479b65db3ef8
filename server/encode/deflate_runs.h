/*
 * Deflate blocks of Huffman-coded bytes and runs, with no search for matches. What is left of a photograph
 * after prediction has few matches to find, so this packs it as well as ISA-L does, several times faster.
 */
#pragma once

#include "base/buffer.h"

/* Appends a block that is not the last, and pads it to a whole byte with an empty one. */
void deflate_runs(struct bytes input, struct buffer *out);
