#version 310 es
// The resting picture near the front: it takes the edge ramp's colours, then gives way to its particles.
#include "lib/common.glsl"
#include "lib/noise.glsl"

#include "disintegrate/color.glsl"
#include "disintegrate/ramps.glsl"
#include "disintegrate/schedule.glsl"
#include "disintegrate/wave.glsl"

uniform sampler2D source;
uniform float progress, edge_width, afterglow, flicker;

uniform int samples; // across each pixel, in the direction in which the front travels

out vec4 color;

const float FLICKER_DEPTH = 0.07, FLICKER_RATE = 3.0, FLICKER_BANDS = 2.5;
const float LONGEST_CROSSING = 0.12; // of one pixel; more is a step in the order, not a slope

vec4 color_after(float wait, float reach, vec4 original)
{
    vec4 tint = edge_tint(wait + window, reach);
    float glow = saturate(1.0 + (wait + window) / (afterglow + 1e-9));
    return mix(tint * (original.a * glow * glow), tinted(original, tint), saturate(1.0 + wait / window));
}

void main()
{
    // The neighbours that fwidth looks at may lie outside.
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy), visible_corner, visible_corner + visible_size - 1);
    vec4 original = texelFetch(source, pixel, 0);
    Departure departure = departure_at(pixel);
    float dip =
        flicker * FLICKER_DEPTH * (1.0 + wave(departure.reach * FLICKER_BANDS + progress * FLICKER_RATE));
    float reach = edge_width * departure.reach * (1.0 - dip) + 1e-9;
    float spacing = min(fwidth(departure.time), LONGEST_CROSSING) / float(samples);
    float wait = departure.time - progress - 0.5 * spacing * float(samples - 1);
    color = vec4(0.0);
    for (int i = 0; i < samples; i++)
        color += color_after(wait + spacing * float(i), reach, original);
    color *= 1.0 / float(samples);
}
