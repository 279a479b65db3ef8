/* The sheet that stays behind: whole ahead of the folds, and torn behind them. */
#pragma once

#include "effects/tear/bake.h"
#include "effects/underlay.h"

struct tear_sheet {
    const struct tear *tear;
    const struct tear_layout *layout;
    const struct tear_baked *baked;
    const struct image *source;
    const float *folds; /* along the track, for each of TEAR_MOST_LANES */
};

/* Replaces the canvas with the sheet under a shadow. */
void tear_sheet_paint(const struct tear_sheet *sheet, const struct haze *shadow,
                      const struct gl_texture *canvas);
