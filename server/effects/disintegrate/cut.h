/* Cutting the picture into pieces that fly whole. Each function appends `struct piece`s to `pieces`. */
#pragma once

#include "base/buffer.h"
#include "effects/disintegrate/site.h"

/* The parallelogram with sides `a` and `b` from `corner`, or for a shard the triangle; in canvas pixels. */
struct piece {
    struct xy corner;
    struct xy a, b;
    uint32_t lot;        /* decides all its random numbers */
    float release, life; /* left at 0 by the cutters */
};

/* The pixels of a row from `left` up to `right`. */
struct pixel_run {
    int left, right;
};

/* Whether the shape is so fine that it is better flown as powder. */
bool cut_is_too_fine(const struct site *site);

/* Squares or bars. They cover each visible pixel once, and their edges lie between pixels. */
void cut_grid(const struct site *site, struct buffer *pieces);

/* Triangles that cover the visible part and reach beyond it. Some may hold no visible pixel. */
void cut_shards(const struct site *site, struct buffer *pieces);

/* Small rectangles at random visible places. */
void cut_flakes(const struct site *site, struct buffer *pieces);

/* The side of the largest flake, in picture heights. */
float cut_flake_size(const struct disintegrate *params);

/* The source's colour in the middle of an upright rectangle, premultiplied. */
uint32_t cut_color(const struct site *site, const struct piece *piece);

/* The rows of the visible part that a piece may touch, from `top` up to `bottom`. */
void cut_rows(const struct site *site, const struct piece *piece, int *top, int *bottom);

/* The pixels in one of those rows whose centres lie in the piece. */
struct pixel_run cut_run(const struct site *site, const struct piece *piece, int y);
