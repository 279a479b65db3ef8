// The colour ramps, one to a row. Each texel holds a premultiplied tint and, in its second word, an opacity.

uniform usampler2D ramps;

const int EDGE_RAMP = 0;
const float LAST_RAMP_TEXEL = 254.0;

struct Shade {
    vec4 tint;
    float opacity;
};

Shade shade_at(int row, float share)
{
    uvec2 words = texelFetch(ramps, ivec2(saturate(share) * LAST_RAMP_TEXEL + 0.5, row), 0).xy;
    return Shade(unpackUnorm4x8(words.x), float(int(words.y)) / 255.0);
}

// The tint of a place that leaves after `wait`. Colours crowd towards the front, where the detail is.
vec4 edge_tint(float wait, float edge_width)
{
    return shade_at(EDGE_RAMP, sqrt(max(wait, 0.0) / edge_width)).tint;
}
