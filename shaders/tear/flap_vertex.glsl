// What the vertex shaders of both curls do.
#include "tear/layout.glsl"

uniform vec2 canvas_size; // in pixels
uniform Site given_site;
uniform Flap given_flap;

flat out Site site;
flat out Flap flap;

void put_vertex(vec2 track)
{
    site = given_site;
    flap = given_flap;
    vec2 position = pixel_of_place(given_site, place_of(given_site, track));
    gl_Position = vec4(position / canvas_size * 2.0 - 1.0, 0.0, 1.0);
}
