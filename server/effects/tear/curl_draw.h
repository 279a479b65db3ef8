/* Drawing a curled flap. */
#pragma once

#include "effects/tear/shadow.h"

struct tear_curled_flap {
    struct gl *gl;
    const struct tear *tear;
    const struct tear_layout *layout;
    const struct gl_texture *source, *outline;
    const struct tear_shadow *shadow; /* developed */
    const struct tear_flap *flap;
    const struct tear_pose *pose;
};

/* Blends the flap over the bound target. */
void tear_curl_draw(const struct tear_curled_flap *curl);
