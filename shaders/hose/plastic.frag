#version 310 es
#include "hose/studio.glsl"

const float ROUGHNESS = 0.03;

void main()
{
    finish(shade_solid(tint.rgb, surface_normal(), ROUGHNESS, 1.0), tint.a);
}
