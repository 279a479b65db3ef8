#version 310 es
// Sharp specks over a soft haze.
#include "lib/common.glsl"

uniform sampler2D specks, haze;
uniform vec2 cells_per_pixel; // of the specks and of the haze
uniform float haze_margin;    // cells

out vec4 color;

void main()
{
    vec4 speck = texelFetch(specks, ivec2(gl_FragCoord.xy * cells_per_pixel.x), 0);
    vec2 in_haze = gl_FragCoord.xy * cells_per_pixel.y + haze_margin;
    color = speck + textureLod(haze, in_haze / vec2(textureSize(haze, 0)), 0.0) * (1.0 - speck.a);
}
