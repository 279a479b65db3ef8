#version 310 es
#include "hose/studio.glsl"

void main()
{
    finish(shade_gas(tint.rgb, normalize(facing.xyz)), tint.a);
}
