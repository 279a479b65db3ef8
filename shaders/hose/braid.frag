#version 310 es
// Flat bundles of wire, each going over two and under two. Detail fades out before it would shimmer.
#include "hose/studio.glsl"

uniform vec3 color;

const float BUNDLES_ROUND = 12.0, BUNDLES_PER_REPEAT = 4.0, WIRES = 3.0;
const float MEAN_SHADE = 0.86, GAP_SHADE = 0.3;
const vec2 LAY = vec2(0.786, 0.618); // a bundle's sideways direction: round the tube, and along it

void main()
{
    vec3 normal = facing_eye(facing.xyz), round_way = cross(direction, normal);
    vec2 weave = BUNDLES_ROUND * pattern.x + vec2(BUNDLES_PER_REPEAT, -BUNDLES_PER_REPEAT) * pattern.y;
    vec2 cell = floor(weave), within = weave - cell, change = abs(dFdx(weave)) + abs(dFdy(weave));
    float footprint = max(max(change.x, change.y), 1.0 - 4.0 * facing.z);
    float step_in_weave = mod(cell.x + cell.y, 4.0);
    bool first_on_top = step_in_weave < 1.5;

    float across = first_on_top ? within.x : within.y;
    float along = mod(step_in_weave, 2.0) + (first_on_top ? within.y : within.x) - 1.0;
    vec3 lay = (first_on_top ? LAY.y : -LAY.y) * direction;
    float contrast = pattern.z * saturate(2.0 - 2.4 * footprint), fineness = saturate(2.0 - 8.0 * footprint);
    float wire = 2.0 * fract(across * WIRES) - 1.0, groove = wire * wire;

    // Bundles meet in a dark gap, with a plain normal, so that nothing jumps from one to the next.
    float gap = 0.07 + 0.8 * footprint;
    float inside = saturate(min(min(across, 1.0 - across), 1.0 - abs(along)) / gap);
    float tilt = 0.3 * (across - 0.5) + 0.5 * fineness * wire * (1.0 - groove);
    vec3 bend = 0.32 * along * (LAY.x * round_way - lay) + tilt * (LAY.x * round_way + lay);
    normal = facing_eye(normal + contrast * inside * bend);
    float dive = along * along;
    float shade =
        mix(GAP_SHADE, (1.12 - 0.36 * dive * dive) * (1.0 - 0.25 * fineness * (groove - 0.33)), inside);
    // Gaps widen to stay smooth, so the mean is put back: a small picture is as bright as a large one.
    float mean = mix(GAP_SHADE, 1.07, (1.0 - gap) * (1.0 - 0.4 * gap));
    finish((MEAN_SHADE + contrast * (shade - mean)) * shade_metal(color, normal, roughness), tint.a);
}
