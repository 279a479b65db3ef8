#version 310 es
// Chrome tubes, and the metal of fittings.
#include "hose/studio.glsl"

void main()
{
    finish(shade_metal(tint.rgb, facing_eye(facing.xyz), roughness), tint.a);
}
