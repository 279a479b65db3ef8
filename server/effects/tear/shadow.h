/* The shadow that curled flaps cast on the sheet. It is soft, so it is worked out on a coarse grid. */
#pragma once

#include "effects/tear/curl.h"
#include "effects/underlay.h"

struct tear_shadow {
    const struct tear_layout *layout;
    const struct tear_field *field;
    struct haze haze;    /* its texels are the grid's cells */
    float step;          /* the side of a cell as a length */
    float spacing;       /* of the points at which flaps are sampled */
    float reach;         /* paper at this height casts only a wide shadow */
    float *close, *wide; /* how much paper shades each cell, from low and from high; zero between frames */
    float *spare;
    struct interval shaded_x, shaded_y; /* in cells */
    struct gl_texture texture;
};

/* The layout and the field must outlive the shadow. */
struct tear_shadow tear_shadow_new(struct arena *arena, const struct tear *tear,
                                   const struct tear_layout *layout, const struct tear_field *field);

/* Adds a flap's shadow to the next tear_shadow_develop. */
void tear_shadow_cast(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose);

/* Turns what has been cast into the haze and its texture. */
void tear_shadow_develop(struct tear_shadow *shadow, float strength);
