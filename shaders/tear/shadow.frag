#version 310 es
#include "tear/layout.glsl"
#include "tear/shadow.glsl"

out vec4 color;

void main()
{
    color = vec4(0.0, 0.0, 0.0, shadow_at(track_of(place_of_pixel(gl_FragCoord.xy))));
}
