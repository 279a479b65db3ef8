/* Which parts of a frame lossy WebP repaints. It decides by cells, the codec's unit of colour. */
#pragma once

#include "encode/cell.h"
#include "encode/patch.h"

enum { WEBP_MACROBLOCK = 16 }; /* pixels a side */

/*
 * Narrows a found change to the cells that need repainting, which may be none. Then
 * cuts the patch and, if it is opaque, makes the other cells transparent, so they cost next to nothing.
 */
void webp_cells_cut(struct patch *patch, const struct clip *clip, struct buffer *scratch);
