/* The torn edges, baked once without the picture, and the sheet that stays behind. */
#pragma once

#include "effects/tear/tiles.h"

struct tear_sheet {
    const struct tear *tear;
    const struct tear_layout *layout;
    struct gl *gl;
    struct tear_tiles tiles;
    /* All are canvas-sized. shaders/tear/baked.glsl describes the last two. */
    struct gl_texture source, marks, outline;
};

/* Bakes no further along the track than `limit`. The arguments must outlive the sheet. */
struct tear_sheet tear_sheet_new(const struct tear *tear, const struct tear_layout *layout,
                                 const struct tear_field *field, const struct stage *stage, float limit);

/* Tears the picture in the bound target, in each lane as far as its fold. */
void tear_sheet_draw(const struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES]);

/* Makes current a program that reads the sheet, with the layout and the paper's colour set. */
void tear_sheet_use(const struct tear_sheet *sheet, const char *vertex, const char *fragment);
