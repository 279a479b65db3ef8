/* The size of the canvas, and where pictures go on it. */
#pragma once

#include "image/picture.h"
#include "render/request.h"

struct size {
    int width, height;
};

struct layout {
    struct size canvas;
    struct placement source; /* without a fitted source, `to` is the canvas less its padding */
};

/* `source` is NULL unless the canvas follows it. A side of `asked` is 0 when it is left out. */
struct layout layout_canvas(const struct request *request, struct size asked,
                            const struct picture_info *source, bool still);

/* Fills `area` with the middle of the picture, keeping its aspect. */
struct placement layout_cover(const struct picture_info *picture, struct rect area);

/* The picture's own size, reduced if need be so that no side is over `longest`. */
struct size layout_reduced(const struct picture_info *picture, int longest);
