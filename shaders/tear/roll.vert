#version 310 es
// A quadrilateral in the track's frame with two sides along the track, as a strip of four vertices.
#include "tear/flap_vertex.glsl"

uniform vec3 first_side, second_side; // from and to along the track, and where across it
uniform Roll given_roll;

flat out Roll roll;

void main()
{
    vec3 side = gl_VertexID < 2 ? first_side : second_side;
    roll = given_roll;
    put_vertex(vec2((gl_VertexID & 1) == 0 ? side.x : side.y, side.z));
}
