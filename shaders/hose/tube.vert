#version 310 es
// The attributes are struct skin_vertex, whose comments describe them.
#include "lib/common.glsl"

layout(location = 0) in vec4 pixel_nearness_cover;
layout(location = 1) in vec4 normal_blur;
layout(location = 2) in vec4 exposure_light;
layout(location = 3) in vec3 tube_direction;
layout(location = 4) in vec3 color_here;
layout(location = 5) in vec4 pattern_wall_rib;

uniform vec2 canvas;
uniform float lift;         // the share of its nearness that a vertex gains, for each unit of slope
uniform float oversampling; // reducing the picture does part of the blurring

out vec4 facing;   // the normal, and its blur
out vec4 exposure; // ambient, key and mirror; then the light that gets down a bore
out vec4 tint;     // sRGB, and cover
out vec3 direction;
out vec4 pattern; // round, along, whether on the wall, and a rib's height in pixels

// Nearness runs from about 0.18 to 0.3.
const float DEPTH_SCALE = 4.0;
const float STEEPEST_NORMAL = 0.4, LEAST_SLOPE = 0.05;

void main()
{
    facing = vec4(normal_blur.xyz, normal_blur.w / oversampling);
    exposure = exposure_light;
    tint = vec4(color_here, pixel_nearness_cover.w);
    direction = tube_direction;
    pattern = pattern_wall_rib;
    float slope = length(normal_blur.xy) / max(normal_blur.z, STEEPEST_NORMAL);
    float nearness = pixel_nearness_cover.z * (1.0 + lift * (slope + LEAST_SLOPE));
    gl_Position = vec4(pixel_nearness_cover.xy / canvas * 2.0 - 1.0, 1.0 - DEPTH_SCALE * nearness, 1.0);
}
