#version 310 es
// The source picture, which takes the place of a material's colour and pattern and keeps its shine.
#include "hose/studio.glsl"

layout(binding = 0) uniform sampler2D picture;
uniform vec3 color;
uniform float wraps;
uniform vec3 character; // metal, satin and lit, each 0 or 1

const float GLOSSY = 0.03, SATIN = 0.3, MIPMAP_BIAS = -0.4;

void main()
{
    // Half a turn from the seam faces the viewer, and has the middle of a picture.
    vec4 print = texture(picture, vec2(pattern.y, 0.5 + wraps * (pattern.x - 0.5)), MIPMAP_BIAS);
    vec3 srgb = print.rgb + (1.0 - print.a) * color, normal = facing_eye(facing.xyz);
    float roughness = mix(GLOSSY, SATIN, character.y);
    vec3 lit = mix(shade_solid(srgb, normal, roughness, 1.0 - 0.5 * character.y),
                   shade_metal(srgb, normal, roughness), character.x);
    finish(mix(lit, srgb + 0.25 * normal.z * normal.z, character.z), tint.a);
}
