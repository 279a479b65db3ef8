#version 310 es
// A piece too small to show more than one colour.
#include "lib/common.glsl"

#include "disintegrate/outline.glsl"

flat in vec4 chip_color;

out vec4 color;

void main()
{
    color = chip_color * coverage();
}
