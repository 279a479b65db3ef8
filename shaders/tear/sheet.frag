#version 310 es
// The sheet that stays, near its torn edges.
#include "tear/folds.glsl"
#include "tear/stock.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D marks; // see baked.glsl
uniform float fade_length;

out vec4 color;

void main()
{
    float behind = behind_fold(place_of_pixel(gl_FragCoord.xy));
    if (behind <= 0.0)
        discard;
    vec4 print = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec4 mark = texelFetch(marks, ivec2(gl_FragCoord.xy), 0);
    vec4 bared = vec4(bare_paper(print) * mark.b, print.a) * mark.g;
    bared.a += print.a * mark.a * saturate(1.0 - mark.r - mark.g);
    color = print * mark.r + bared * max(saturate(behind / fade_length), floor(print.a));
}
