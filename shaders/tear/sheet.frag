#version 310 es
// The sheet that stays: whole ahead of the fold, and torn behind it.
#include "tear/layout.glsl"
#include "tear/stock.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D marks; // see baked.glsl
uniform bool has_marks;                      // false deep in the hole, where nothing is baked
uniform vec3 folds;                          // of each lane
uniform vec2 lane_ends;
uniform float fade_length;

out vec4 color;

void main()
{
    vec2 place = place_of_pixel(gl_FragCoord.xy);
    float offset = dot(place, beam);
    float fold = offset < lane_ends.x ? folds.x : offset < lane_ends.y ? folds.y : folds.z;
    float behind = fold - track_of(place).x;

    vec4 print = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec4 mark = has_marks ? texelFetch(marks, ivec2(gl_FragCoord.xy), 0) : vec4(0.0);
    vec4 bared = vec4(bare_paper(print) * mark.b, print.a) * mark.g;
    bared.a += print.a * mark.a * saturate(1.0 - mark.r - mark.g);
    float shown = print.a < 1.0 ? saturate(behind / fade_length) : 1.0;
    color = behind > 0.0 ? print * mark.r + bared * shown : print;
}
