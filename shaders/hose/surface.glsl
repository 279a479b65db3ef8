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

// 1 over the radians that a reflection is blurred by: `blur`, and how far it turns in a pixel. That is worked
// out, not taken from fwidth, which is constant over 2 x 2 pixels and would put steps in thin highlights.
float sharpness_of(vec3 normal, float blur)
{
    float squareness = max(normal.z, 0.3);
    return squareness / max(blur * squareness + 1.25 * facing.w, 1e-4);
}

void finish(vec3 srgb, float cover)
{
    pixel = vec4(min(srgb * exposure.w, 1.0), 1.0) * (saturate(cover) * opacity);
}
