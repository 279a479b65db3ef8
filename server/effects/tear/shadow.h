/* The shadow that curled flaps cast on the sheet. It is soft, so it is worked out on a coarse grid. */
#pragma once

#include "effects/tear/curl.h"
#include "effects/tear/sheet.h"

struct tear_shadow {
    const struct tear_layout *layout;
    const struct tear_field *field;
    struct xy corner; /* the grid lies in the track's frame */
    float step;
    int columns, rows;
    float spacing;       /* of the points at which flaps are sampled */
    float reach;         /* paper at this height casts only a wide shadow */
    float *close, *wide; /* how much paper shades each cell, from low and from high; zero between frames */
    float *spare;
    struct interval shaded_x, shaded_y; /* in cells */
    uint8_t *darkness;
    struct gl_texture texture;
};

/* The layout and the field must outlive the shadow. */
struct tear_shadow tear_shadow_new(struct arena *arena, const struct tear *tear,
                                   const struct tear_layout *layout, const struct tear_field *field);

/* Adds a flap's shadow to the next tear_shadow_draw. */
void tear_shadow_cast(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose);

/* Blends what has been cast over the bound target. */
void tear_shadow_draw(struct tear_shadow *shadow, const struct tear_sheet *sheet, float strength);

/* Sets the uniforms of shaders/tear/shadow.glsl in the current program to the shadow last drawn. */
void tear_shadow_apply(const struct tear_shadow *shadow, int unit);
