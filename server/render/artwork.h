/* The pictures of one render, fitted to its canvas. */
#pragma once

#include "render/layout.h"
#include "render/production.h"

enum { ARTWORK_UNREAD = -1 };

struct artwork {
    struct layout layout;
    struct image pictures[BINDING_MOST_PICTURES]; /* by slot */
    struct placement placements[BINDING_MOST_PICTURES];
    int source_frame;   /* the one that the source's image holds, or ARTWORK_UNREAD */
    struct image under; /* what lies behind the effect; no pixels if that is nothing */
};

/*
 * `fitted` is NULL, to decode the pictures, or holds by slot the pixels that another artwork of this layout
 * made; they must last as long as the arena. A source that plays is left to artwork_seek.
 */
bool artwork_open(struct arena *arena, struct artwork *artwork, struct production *production,
                  struct layout layout, int source_frame, const struct bytes *fitted, struct error *error);

/* Puts a frame of an animated source into its image. */
bool artwork_seek(struct artwork *artwork, struct production *production, int source_frame,
                  struct error *error);
