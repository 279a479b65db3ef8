// The source picture, which takes the place of a material's colour and pattern and keeps its shine.
#include "hose/studio.glsl"

layout(binding = 0) uniform sampler2D picture;
uniform float wraps;

const float MIPMAP_BIAS = -0.4;

// Half a turn from the seam faces the viewer, and has the middle of a picture.
vec3 printed_color()
{
    vec4 print = texture(picture, vec2(pattern.y, 0.5 + wraps * (pattern.x - 0.5)), MIPMAP_BIAS);
    return print.rgb + (1.0 - print.a) * tint.rgb;
}
