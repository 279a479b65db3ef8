/* Reading picture files: any format in, upright premultiplied sRGB at the wanted size out. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

struct picture;

/* What the headers say. Sizes are those of the upright picture. */
struct picture_info {
    int width, height;
    int frame_count;      /* 1 for a still */
    const double *starts; /* seconds; frame_count + 1 entries, the last being the length. NULL for a still. */
    int plays;            /* 0 is for ever */
};

/* A part of the upright picture, in its own pixels. */
struct crop {
    double x, y, width, height;
};

struct placement {
    struct crop from;
    struct rect to; /* inside the canvas; at least 1 x 1 */
    bool nearest;   /* otherwise Lanczos */
};

/* Whether the bytes begin like a format that fxd reads. Looks at the signature only. */
bool picture_has_signature(struct bytes file);

/*
 * Reads the headers and no pixels. `file` must outlive the picture, which ends with the arena. Fails with
 * unsupported_picture, damaged_picture, or over_limit beyond `most_pixels` (FXD_MAX_SOURCE_PIXELS).
 */
struct picture *picture_open(struct arena *arena, struct bytes file, double most_pixels, struct error *error);

const struct picture_info *picture_info(const struct picture *picture);

/*
 * Writes one frame into `placement->to` and leaves the rest of the canvas alone. Frames may be read in any
 * order and more than once, always with the same result; rising order is the fastest.
 */
bool picture_read(struct picture *picture, int frame, const struct placement *placement, struct image *canvas,
                  struct error *error);
