/* A hose's colours and pattern at one moment. */
#pragma once

#include "effects/hose/scene.h"

struct look {
    vec3s color, second_color, sleeve_color; /* sRGB */
    /* Where the colour changes along the tube, it goes there and back this often; 1/2 is one fade. */
    float waves;
    float wave_phase; /* in waves */
    float travel;     /* repeats that the pattern has moved on by */
};

#define STEEL_COLOR ((vec3s){ { 0.93f, 0.94f, 0.96f } })

struct look hose_look_of(const struct scene *scene, const struct scene_hose *hose, float progress);

/* The colour at a share of the hose's length, kept from dimming between two hues. */
vec3s hose_look_color_at(const struct look *look, float share);

/* The length of one repeat of the pattern, in tube radii. `texture` is the source, or NULL. */
float hose_look_pattern_length(const struct hose *hose, const struct image *texture);

static inline bool look_is_textured(const struct hose *hose, const struct image *texture)
{
    return texture && hose->texture_wraps > 0;
}
