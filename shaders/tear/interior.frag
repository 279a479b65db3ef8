#version 310 es
// The flap's outline far inside its edge. See baked.glsl.
#include "lib/common.glsl"

out vec4 outline;

void main()
{
    outline = vec4(1.0, 1.0, 0.0, 0.0);
}
