/* Which parts of a frame lossy WebP repaints. It decides by cells, the codec's unit of colour. */
#pragma once

#include "encode/patch.h"

/* Sides in pixels. A cell is what one block of colour covers. */
enum { WEBP_CELL = 8, WEBP_MACROBLOCK = 16 };

/*
 * Narrows a found change to the cells that need repainting, which may be none, and notes them in `marks`.
 * Then cuts the patch and, if it is opaque, makes the other cells transparent, so they cost next to nothing.
 */
void webp_cells_cut(struct patch *patch, const struct clip *clip, struct buffer *marks);
