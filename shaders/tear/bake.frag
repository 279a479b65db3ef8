#version 310 es
// Adds fine raggedness and fibres to the broad edges, and shades the rim and the hole beside it.
#include "lib/noise.glsl"
#include "tear/baked.glsl"
#include "tear/paper.glsl"

layout(binding = 1) uniform sampler2D field; // distances to the hole's edge and to the print's
flat in Bake bake;

layout(location = 0) out vec4 marks;
layout(location = 1) out vec4 outline;

// Three octaves of raggedness, below the two that the field already has.
const float NICK_FREQUENCY = 39.0, FRAY_FREQUENCY = 97.0, FUZZ_FREQUENCY = 230.0;
const float NICK_DEPTH = 0.0046, FRAY_DEPTH = 0.0023, FUZZ_DEPTH = 0.0011;
// The darkness of the three parts of an edge's shadow. The widest reaches as far as bake.c bakes.
const float THROWN_SHADOW = 0.48, CONTACT_SHADOW = 0.33, AMBIENT_SHADOW = 0.15, AMBIENT_REACH = 0.05;
// The torn edge stands this far off what is under it, give or take LIFT_SWING.
const float LIFT = 0.012, LIFT_SWING = 0.008;
// The two edges never quite meet, unless the paper is cut.
const float LEAST_RIM = 0.0014;
const float STRAY_REACH = 0.007;

vec2 broad_edges(vec2 place)
{
    return sample_at(field, place * bake.field_scale, bake.field_size).xy;
}

vec2 facets(vec2 position, uint octave)
{
    return faceted_noise2(position, bake.seed * 8u + octave) * 2.0 - 1.0;
}

// How far the hole's edge and the print's are moved. server/effects/tear/field.c allows for the most.
vec2 raggedness(vec2 place, float vigour)
{
    vec2 nick = facets(TURN * place * NICK_FREQUENCY, 0u);
    vec2 fray = facets(place.yx * TURN * FRAY_FREQUENCY, 1u);
    vec2 fuzz = facets(place * TURN * FUZZ_FREQUENCY, 2u);
    // The print's edge partly follows the nicks in the hole's.
    nick.y = 0.6 * nick.x + 0.7 * nick.y;
    return bake.detail * (vigour * (NICK_DEPTH * nick + FRAY_DEPTH * fray) + FUZZ_DEPTH * fuzz);
}

float covered(float distance, float softness)
{
    return saturate(distance / max(site.pixel, softness) + 0.5);
}

// The paper thins to a fuzz at its edge, and a few fibres stand out from it in tufts.
float paper_cover(float hole, Paper paper, float fuzz)
{
    float body = covered(hole + fuzz * 0.0016 * paper.felt, fuzz * 0.0016);
    float thinning = fuzz * ramp(0.005, 0.0, hole) * saturate(0.2 - 0.3 * paper.felt);
    float tuft = STRAY_REACH * (0.7 + 1.6 * max(paper.cloud, -0.3));
    float strays =
        fuzz * ramp(-tuft, 0.001, hole) * saturate(0.75 * paper.stray + 0.35 * (paper.felt + MEAN_FELT));
    return mix(body * (1.0 - thinning), 1.0, strays);
}

// Paper splits in plies, which lie in terraces between the hole (`share` 0) and the print (1).
float rim_brightness(float share, float print, float facing, Paper paper, float wander)
{
    float ply = ramp(-0.05, 0.05, share - 0.42 + 0.55 * wander + 0.6 * paper.cloud);
    float ledge = ramp(0.3, 0.0, abs(ply - 0.35));
    float tone =
        0.915 + 0.055 * ply - 0.04 * ledge + 0.09 * paper.tooth + 0.04 * paper.felt + 0.03 * paper.cloud;
    // The printed ply shades the rim on the side away from the light.
    float overhang = saturate(-facing) * covered(print - 0.0028 * facing, 0.003);
    return tone * (1.0 + 0.025 * facing) * (1.0 - 0.17 * overhang);
}

float hole_shadow(float broad, float hole, float towards_light, float lift, float facing)
{
    float thrown = ramp(-1.3 * lift - 0.004, 0.8 * lift, towards_light);
    float contact = ramp(-0.004, 0.003, hole - 0.0028 * facing);
    float ambient = ramp(-AMBIENT_REACH, 0.01, broad);
    float light =
        (1.0 - THROWN_SHADOW * thrown) * (1.0 - CONTACT_SHADOW * contact) * (1.0 - AMBIENT_SHADOW * ambient);
    return 1.0 - pow(light, bake.shadow_strength);
}

float squared_cosine_to_track(float distance)
{
    vec2 slope = vec2(dFdx(distance), dFdy(distance));
    float part = dot(slope, site.along);
    return part * part / max(dot(slope, slope), 1e-20);
}

void main()
{
    vec2 place = place_of_pixel(site, gl_FragCoord.xy);
    Paper paper = paper_at(place + 0.618 * float(bake.seed & 0xffu));
    vec2 mood = smooth_noise2(TURN * place * 6.0, bake.seed * 8u + 3u) * 2.0 - 1.0;
    float fuzz = min(bake.detail * 1.4, 1.0);

    vec2 broad = broad_edges(place);
    vec2 edges = broad + raggedness(place, 0.8 + 0.4 * mood.y);
    float hole = edges.x;
    float print = min(edges.y - fuzz * 0.0012 * paper.felt, hole - fuzz * LEAST_RIM);
    float share = saturate(hole / max(hole - print, 1e-4));

    float lift = LIFT + LIFT_SWING * mood.x;
    float towards_light = broad_edges(place - site.fall * lift).x;
    float facing = clamp((broad.x - towards_light) / lift, -1.0, 1.0); // 1 where the edge faces the light

    float printed = covered(print, 0.0);
    float cover = max(paper_cover(hole, paper, fuzz), printed);
    float scuff = fuzz * 0.35 * saturate(paper.felt + 0.15) * ramp(0.005, 0.0, print);
    float ink = printed * (1.0 - scuff);
    marks = vec4(ink, cover - ink, rim_brightness(share, print, facing, paper, mood.y),
                 hole_shadow(broad.x, hole, towards_light, lift, facing));

    float split = ramp(-0.0075, -0.0045, hole + 0.012 * paper.cloud) * ramp(0.0, 0.03, broad.x - broad.y);
    float smooth_print = mix(broad.y, print, ramp(0.8 * OUTLINE_REACH, 0.0, abs(broad.y)));
    outline = vec4(pack_depths(-vec2(print, smooth_print)), split * (0.55 + 0.45 * share),
                   squared_cosine_to_track(print));
}
