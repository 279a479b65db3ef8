#version 310 es
// A piece of the picture with smooth edges.
#include "lib/common.glsl"

#include "disintegrate/color.glsl"

uniform sampler2D source;
uniform float overhang;  // 1 where pieces reach past the picture and are trimmed to it
uniform float rim_width; // pixels

in vec4 insets;
in vec2 source_position;
flat in vec4 source_bounds;
flat in vec4 tint;
flat in vec4 look;
flat in float chamfer;
flat in vec3 rims;

out vec4 color;

void main()
{
    vec2 inside = clamp(source_position, source_bounds.xy, source_bounds.zw);
    vec2 trim = max(1.0 - overhang * abs(source_position - inside), 0.0);
    // Opposite edges are taken together, so that a piece thinner than a pixel covers just its own width.
    vec4 covered = clamp(insets + 0.5, 0.0, 1.0);
    vec2 across = max(covered.xz + covered.yw - 1.0, 0.0) * trim;
    across.x *= saturate(min(insets.x, insets.y) + min(insets.z, insets.w) - chamfer + 0.5);
    vec3 lit = rims * clamp(1.0 - (insets.xzw - 0.5) / (rim_width + 0.5), 0.0, 1.0);
    vec4 paint = mix(tint, vec4(1.0), max(max(lit.x, lit.y), lit.z) * min(rim_width, 1.0));
    color = tinted(textureLod(source, inside / vec2(textureSize(source, 0)), 0.0), paint);
    color = recolored(color, look.xy, look.z) * (look.w * across.x * across.y);
}
