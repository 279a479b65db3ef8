/* From counted colours to palette entries. */
#pragma once

#include "encode/palette_census.h"

/* Chooses at most `colors` entries, the clear one included. Colours that fit are all kept exactly. */
void palette_cluster(struct arena *arena, const struct census *census, int colors, struct palette *palette);
