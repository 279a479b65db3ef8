#version 310 es
// A strip of the flap. Each point turns about the fold by `rate` times its distance behind it.
#include "tear/layout.glsl"

const int ROWS = 13;

uniform vec3 rows[ROWS]; // the distance behind the anchor, and the paper's extent across the track
uniform float fold, rate;

out vec2 flat_position; // behind the anchor, and across the track
out vec2 tangent;       // how far back and how far up the paper goes, for each length of it
out float height;

void main()
{
    vec3 row = rows[gl_VertexID >> 1];
    flat_position = vec2(row.x, (gl_VertexID & 1) == 0 ? row.y : row.z);
    float angle = rate * row.x;
    vec2 turn = vec2(cos(angle), sin(angle));
    tangent = turn + angle * vec2(-turn.y, turn.x);
    height = row.x * turn.y;
    vec2 track = vec2(fold - row.x * turn.x, flat_position.y - shear * height);
    gl_Position = vec4(clip_of_pixel(pixel_of_place(place_of(track))), 0.0, 1.0);
}
