#version 310 es
#include "hose/studio.glsl"

void main()
{
    finish(shade_solid(tint.rgb, facing_eye(facing.xyz), roughness, 1.0), tint.a);
}
