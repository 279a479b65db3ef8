/* What a request says about a tear. Lengths are shares of the picture's shorter side. */
#pragma once

#include "param/schema.h"

enum tear_mask { TEAR_BAND, TEAR_DIAGONAL, TEAR_CLAW, TEAR_PAGE };

enum tear_curl { TEAR_ROLL, TEAR_SPIRAL };

struct tear {
    struct picture_ref mask; /* its choice is an enum tear_mask */
    bool invert;
    enum tear_curl curl;
    float direction; /* degrees */
    struct xy position;
    float width;
    float radius;
    float rate; /* degrees for each picture width */
    float rim;
    float roughness;
    struct color paper;
    float shadow;
};
