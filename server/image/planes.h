/* Rows from separate planes of luma and chroma, as video codecs leave them. */
#pragma once

#include "image/rows.h"

struct plane {
    const uint8_t *samples; /* NULL for a plane that the picture lacks; two bytes a sample above 8 bits */
    size_t stride;          /* bytes */
    int width, height, depth;
};

struct planar_picture {
    struct plane luma, blue, red, alpha; /* with MATRIX_IDENTITY the first three are green, blue and red */
    int matrix;                          /* its ITU-T H.273 number */
    bool full_range, premultiplied;
};

enum { MATRIX_IDENTITY = 0, MATRIX_BT601 = 6 };

/* Whether every plane has the luma plane's size, or about half of it. */
bool planes_fit(const struct planar_picture *picture);

/* Sends rows of the luma plane's size. `layout` is one of the RGBA ones. */
void planes_send(struct arena *arena, const struct planar_picture *picture, enum row_layout layout,
                 struct row_sink sink);
