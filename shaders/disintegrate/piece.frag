#version 310 es
// A piece of the picture with smooth edges.
#include "lib/common.glsl"

#include "disintegrate/color.glsl"
#include "disintegrate/outline.glsl"

layout(binding = 0) uniform sampler2D source;

in vec2 source_position;
flat in vec4 source_bounds;
flat in vec2 texel_size;
flat in vec4 tint;
flat in vec4 look;
flat in vec3 rims;
flat in float rim_sharpness;
flat in float overhang;

out vec4 color;

void main()
{
    vec2 inside = clamp(source_position, source_bounds.xy, source_bounds.zw);
    vec2 trim = max(1.0 - overhang * abs(source_position - inside), 0.0);
    vec3 lit = rims * clamp(1.0 - (insets.xzw - 0.5) * rim_sharpness, 0.0, 1.0);
    vec4 paint = mix(tint, vec4(1.0), max(max(lit.x, lit.y), lit.z));
    color = tinted(textureLod(source, inside * texel_size, 0.0), paint);
    color = recolored(color, look.xy, look.z) * (look.w * trim.x * trim.y * coverage());
}
