#version 310 es
// A strip of the flap. Each point turns about the fold by `rate` times its distance behind it.
#include "tear/flap_vertex.glsl"

const int ROWS = 13;

uniform vec3 rows[ROWS]; // the distance behind the anchor, and the paper's extent across the track
uniform Sail given_sail;

flat out Sail sail;
out vec2 flat_position; // behind the anchor, and across the track
out vec2 tangent;       // how far back and how far up the paper goes, for each length of it
out float height;

void main()
{
    vec3 row = rows[gl_VertexID >> 1];
    flat_position = vec2(row.x, (gl_VertexID & 1) == 0 ? row.y : row.z);
    float angle = given_sail.rate * row.x;
    vec2 turn = vec2(cos(angle), sin(angle));
    tangent = turn + angle * vec2(-turn.y, turn.x);
    height = row.x * turn.y;
    sail = given_sail;
    put_vertex(vec2(given_flap.fold - row.x * turn.x, flat_position.y - given_site.shear * height));
}
