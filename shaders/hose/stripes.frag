#version 310 es
// Two broad stripes and two fine ones, winding round the tube.
#include "hose/studio.glsl"

uniform vec3 color, second_color;

const float STARTS = 2.0, BROAD = 0.4, FINE = 0.07;

// The share of a pixel that a stripe of this width covers, from a distance to its middle.
float stripe(float distance, float width, float footprint)
{
    return clamp((0.5 * width - distance) / footprint + 0.5, 0.0, min(width / footprint, 1.0));
}

void main()
{
    float phase = STARTS * pattern.x + pattern.y;
    float footprint = max(1.2 * length(vec2(dFdx(phase), dFdy(phase))), 1e-4);
    float distance = abs(fract(phase) - 0.5);
    float cover = stripe(distance, BROAD, footprint) + stripe(0.5 - distance, FINE, footprint);
    cover = mix(saturate(cover), BROAD + FINE, saturate(2.0 * footprint - 0.7));
    finish(shade_solid(mix(second_color, color, cover * pattern.z), facing_eye(facing.xyz), roughness, 1.0),
           tint.a);
}
