// What every material's fragment shader receives from tube.vert, and how it ends.
#include "lib/common.glsl"

in vec4 facing;
in vec4 exposure;
in vec4 tint;
in vec3 direction;
in vec4 pattern;

uniform float roughness; // radians over which reflections blur
uniform float opacity;

out vec4 pixel;

// The eye lies along z. A normal at a silhouette is kept from turning away.
vec3 facing_eye(vec3 normal)
{
    return normalize(vec3(normal.xy, max(normal.z, 0.12)));
}

// Radians that the reflection turns in a pixel. It is worked out, not taken from fwidth, which is constant
// over 2 x 2 pixels and would put steps in thin highlights.
float reflection_blur(vec3 normal)
{
    return 1.25 * facing.w / max(normal.z, 0.3);
}

void finish(vec3 srgb, float cover)
{
    pixel = vec4(min(srgb * exposure.w, 1.0), 1.0) * (saturate(cover) * opacity);
}
