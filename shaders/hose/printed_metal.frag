#version 310 es
#include "hose/print.glsl"

void main()
{
    finish(shade_metal(printed_color(), facing_eye(facing.xyz), roughness), tint.a);
}
