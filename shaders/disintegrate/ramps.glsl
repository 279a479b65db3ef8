// The colour ramps, one after another. Each stop holds a premultiplied tint and then an opacity.

const int EDGE_RAMP = 0, RAMP_COUNT = 3, RAMP_STOPS = 255;

// llvmpipe reads these several times faster than it would read a texture.
layout(std140, binding = 1) uniform Ramps
{
    uvec4 ramp_stops[RAMP_COUNT * RAMP_STOPS];
};

struct Shade {
    vec4 tint;
    float opacity;
};

Shade shade_at(int row, float share)
{
    uvec2 words = ramp_stops[row * RAMP_STOPS + int(saturate(share) * float(RAMP_STOPS - 1) + 0.5)].xy;
    return Shade(unpackUnorm4x8(words.x), uintBitsToFloat(words.y));
}

// The tint of a place that leaves after `wait`. Colours crowd towards the front, where the detail is.
vec4 edge_tint(float wait, float edge_width)
{
    return shade_at(EDGE_RAMP, sqrt(max(wait, 0.0) / edge_width)).tint;
}
