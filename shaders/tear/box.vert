#version 310 es
// A quadrilateral in the track's frame with two sides along the track, as a strip of four vertices.
#include "tear/layout.glsl"

uniform vec3 first_side, second_side; // from and to along the track, and where across it

void main()
{
    vec3 side = gl_VertexID < 2 ? first_side : second_side;
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? side.x : side.y, side.z);
    gl_Position = vec4(clip_of_pixel(pixel_of_place(place_of(corner))), 0.0, 1.0);
}
