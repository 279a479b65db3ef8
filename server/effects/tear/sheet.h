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
    /* The sheet as it was last drawn, and its folds then, so that a frame redraws only what they have passed.
     */
    struct gl_texture torn;
    struct gl_target torn_target;
    float folds[TEAR_MOST_LANES];
};

/* Bakes no further along the track than `limit`. The arguments must outlive the sheet. */
struct tear_sheet tear_sheet_new(const struct tear *tear, const struct tear_layout *layout,
                                 const struct tear_field *field, const struct stage *stage, float limit);

/* Takes in a new frame of the source. */
void tear_sheet_reload(struct tear_sheet *sheet, const struct image *source);

/* Fills the target with the picture, torn in each lane as far as its fold, and leaves the target bound. */
void tear_sheet_draw(struct tear_sheet *sheet, const float folds[TEAR_MOST_LANES],
                     const struct gl_target *target);

/* Makes current a program that reads the sheet, with the layout and the paper's colour set. */
void tear_sheet_use(const struct tear_sheet *sheet, const char *vertex, const char *fragment);
