#version 310 es
#include "hose/print.glsl"

uniform float radiance; // 1 for a tube lit from within, else 0

void main()
{
    vec3 srgb = printed_color(), normal = facing_eye(facing.xyz);
    vec3 lit = shade_solid(srgb, normal, roughness, 1.0 - 2.0 * roughness);
    finish(mix(lit, srgb + 0.25 * normal.z * normal.z, radiance), tint.a);
}
