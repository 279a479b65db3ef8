#version 310 es
// Chrome tubes, and the metal of fittings.
#include "hose/studio.glsl"

uniform float roughness; // beyond that of a mirror

const float MIRROR_ROUGHNESS = 0.02;

void main()
{
    finish(shade_metal(tint.rgb, facing_eye(facing.xyz), MIRROR_ROUGHNESS + roughness), tint.a);
}
