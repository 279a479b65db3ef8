#version 310 es
// The attributes are struct skin_vertex, whose comments describe them.
#include "lib/common.glsl"

layout(location = 0) in vec4 pixel_nearness_cover;
layout(location = 1) in vec4 normal_blur;
layout(location = 2) in vec4 exposure_light;
layout(location = 3) in vec4 direction_share;
layout(location = 4) in vec4 pattern_wall_rib;

uniform vec2 canvas;
uniform vec3 color, second_color;
uniform vec2 waves; // their number and phase
uniform float travel;

out vec4 facing;   // the normal, and its blur
out vec4 exposure; // ambient, key and mirror; then the light that gets down a bore
out vec4 tint;     // sRGB, and cover
out vec3 direction;
out vec4 pattern; // round, along, whether on the wall, and a rib's height in pixels

// Nearness runs from about 0.18 to 0.3.
const float DEPTH_SCALE = 4.0;

float brightness(vec3 srgb)
{
    return max(srgb.r, max(srgb.g, srgb.b));
}

// The colour is that of look_color_at.
void main()
{
    float blend = 0.5 - 0.5 * cos(2.0 * PI * (direction_share.w * waves.x - waves.y));
    facing = normal_blur;
    exposure = exposure_light;
    vec3 mixed = mix(color, second_color, blend);
    float kept = mix(brightness(color), brightness(second_color), blend) / max(brightness(mixed), 1e-4);
    tint = vec4(mixed * kept, pixel_nearness_cover.w);
    direction = direction_share.xyz;
    pattern = pattern_wall_rib - vec4(0.0, travel, 0.0, 0.0);
    gl_Position =
        vec4(pixel_nearness_cover.xy / canvas * 2.0 - 1.0, 1.0 - DEPTH_SCALE * pixel_nearness_cover.z, 1.0);
}
