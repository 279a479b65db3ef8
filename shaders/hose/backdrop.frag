#version 310 es
// Enlarges the shadow and glow. Their outermost cells are clear, so nothing beyond them is ever read.
#include "lib/common.glsl"

layout(binding = 0) uniform sampler2D backdrop;

in vec2 place; // in cells
out vec4 pixel;

void main()
{
    pixel = texture(backdrop, place / vec2(textureSize(backdrop, 0)));
}
