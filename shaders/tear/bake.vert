#version 310 es
// Square tiles, each a point.
#include "tear/constants.glsl"

layout(location = 0) in vec2 centre; // in pixels
uniform vec2 viewport;
uniform float side;
uniform Site given_site;
uniform Bake given_bake;

flat out Site site;
flat out Bake bake;

void main()
{
    site = given_site;
    bake = given_bake;
    gl_Position = vec4(centre / viewport * 2.0 - 1.0, 0.0, 1.0);
    gl_PointSize = side;
}
