/* RGBA to the limited-range 4:2:0 planes that lossy WebP and video are made of. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

enum yuv_matrix { YUV_BT601, YUV_BT709 };

/* Planes without gaps, one after another. U and V have half the width and height, rounded up. */
struct yuv {
    int width, height;
    uint8_t *y, *u, *v;
    uint8_t *alpha; /* or NULL */
};

/* In bytes. */
size_t yuv_size(int width, int height, bool with_alpha);

/* Makes such planes the whole content of `memory`. */
struct yuv yuv_in(struct buffer *memory, int width, int height, bool with_alpha);

/*
 * Gives transparent pixels the colour of their visible neighbours. Black would cost bytes at every edge, and
 * seep into what is visible as a dark fringe. Faint pixels lose as much of their own colour as `quality` lets
 * pass unseen, which in dust is most of it.
 */
void yuv_fill_hidden(struct image *image, int quality, struct buffer *scratch);

/* `out` has the image's size, or each side rounded up to even, which repeats the last row or column. */
void yuv_convert(const struct image *image, enum yuv_matrix matrix, const struct yuv *out);
