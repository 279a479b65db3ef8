#version 310 es
// One rectangle in the track's frame, as a strip of four vertices.
#include "tear/layout.glsl"

uniform vec4 box;

void main()
{
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? box.x : box.z, gl_VertexID < 2 ? box.y : box.w);
    gl_Position = vec4(clip_of_pixel(pixel_of_place(place_of(corner))), 0.0, 1.0);
}
