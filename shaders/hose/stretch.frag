#version 310 es
// Enlarges the backdrop, whose outermost texels are clear, or halves an oversampled drawing. Neither reads
// the texture's spare storage, so this does without the clamp of sample_at.
#include "lib/common.glsl"

layout(binding = 0) uniform sampler2D picture;

in vec2 place;
out vec4 pixel;

void main()
{
    pixel = texture(picture, place / vec2(textureSize(picture, 0)));
}
