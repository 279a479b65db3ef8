#version 310 es
#include "hose/studio.glsl"

const float ROUGHNESS = 0.03;

void main()
{
    finish(shade_solid(tint.rgb, facing_eye(facing.xyz), ROUGHNESS, 1.0), tint.a);
}
