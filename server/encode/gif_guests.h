/*
 * A small detail in colours that the clip's palette lacks is given the entries that the palette left spare.
 * The rest of the frame keeps its indices, so it neither flickers nor has to be stored again.
 */
#pragma once

#include "encode/dither.h"

/* How many entries the clip's palette should leave spare. */
int gif_guests_room(const struct clip *clip);

/*
 * `indices` are what `dither` made of `frame` with `palette`, which may grow to `most_entries`. False, with
 * nothing changed, if the spare entries cannot do the detail justice.
 */
bool gif_guests_seat(struct dither *dither, const struct image *frame, int most_entries,
                     struct palette *palette, uint8_t *indices);
