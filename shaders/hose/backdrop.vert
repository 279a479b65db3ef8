#version 310 es
// A strip of four vertices over the part of the backdrop that is in use.
#include "lib/common.glsl"

uniform vec4 used; // corner and size, in cells
uniform vec2 cell; // as a share of the canvas

out vec2 place;

void main()
{
    vec2 corner = used.xy + used.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = corner;
    gl_Position = vec4(corner * cell * 2.0 - 1.0, 0.0, 1.0);
}
