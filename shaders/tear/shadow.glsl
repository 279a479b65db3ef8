// The shadow that the flaps cast on the sheet, from server/effects/tear/shadow.c.
#include "lib/common.glsl"

uniform sampler2D shadow_map;
uniform vec2 shadow_corner, shadow_size;
uniform float shadow_step;

float shadow_at(vec2 track)
{
    return sample_at(shadow_map, (track - shadow_corner) / shadow_step + 0.5, shadow_size).r;
}
