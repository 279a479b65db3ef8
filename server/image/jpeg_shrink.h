/* Shrinking a JPEG as libjpeg decodes it, from the low frequencies alone. The file must be in memory. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>

/* Brings in jpegint.h, where libjpeg declares its replaceable parts. */
#define JPEG_INTERNALS
#include <jpeglib.h>

enum { MARKER_PREFIX = 0xff };

/* Whether a component's shrunk blocks use a coefficient, which is given by its place in the block. */
static inline bool shrink_uses(const jpeg_component_info *component, int place)
{
    return GREATER(place / DCTSIZE, place % DCTSIZE) < component->DCT_scaled_size;
}

static inline void skip_input(struct jpeg_source_mgr *input, size_t size)
{
    input->next_input_byte += size;
    input->bytes_in_buffer -= size;
}

/* For the progress monitor. Leaves out a progressive scan, if one is starting that would not show. */
void shrink_pass_over_scan(j_decompress_ptr jpeg);

/* After jpeg_start_decompress. Silences the coefficients that are not used. */
void shrink_weigh_frequencies(j_decompress_ptr jpeg);

/*
 * After that, speeds up a Huffman-coded file of one scan without changing a pixel. It takes `client_data`. If
 * the scan is at all irregular, jpeg_read_scanlines returns 0, and libjpeg must read the file again by
 * itself; the rows until then are sound.
 */
void shrink_skim_scan(struct arena *arena, j_decompress_ptr jpeg);
