#version 310 es
// A strip of four vertices over the part of a texture that is in use.
#include "lib/common.glsl"

uniform vec4 used;  // corner and size, in texels
uniform vec2 texel; // as a share of the target

out vec2 place; // in texels

void main()
{
    place = used.xy + used.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(place * texel * 2.0 - 1.0, 0.0, 1.0);
}
