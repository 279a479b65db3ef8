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

out vec4 color;

const float FLICKER_DEPTH = 0.07, FLICKER_RATE = 3.0, FLICKER_BANDS = 2.5;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Departure departure = departure_at(pixel);
    float wait = departure.time - progress;
    float dip =
        flicker * FLICKER_DEPTH * (1.0 + wave(departure.reach * FLICKER_BANDS + progress * FLICKER_RATE));
    vec4 tint = edge_tint(wait + window, edge_width * departure.reach * (1.0 - dip) + 1e-9);
    float glow = saturate(1.0 + (wait + window) / (afterglow + 1e-9));
    vec4 original = texelFetch(source, pixel, 0);
    color = mix(tint * (original.a * glow * glow), tinted(original, tint), saturate(1.0 + wait / window));
}
