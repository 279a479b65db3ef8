// The two faces of a curled flap. Normals are (along the track, up), since a flap bends only that way.
#include "lib/noise.glsl"
#include "tear/baked.glsl"
#include "tear/paper.glsl"

layout(binding = 1) uniform sampler2D source;
layout(binding = 2) uniform sampler2D outline;
layout(binding = 3) uniform sampler2D shadow_map; // what the flaps cast on the sheet
flat in Flap flap;

const vec3 SKY = vec3(0.34, 0.345, 0.365), SUN = vec3(0.70, 0.69, 0.67), BOUNCE = vec3(0.1, 0.088, 0.075);
// The share of the print that shows through the back, and how much more does where the paper has split.
const float SHOW_THROUGH = 0.06, SPLIT_SHOW_THROUGH = 0.13;
// Widths of the bare edge that is seen from the back and from the front.
const float FLUFF_WIDTH = 0.0034, CORE_WIDTH = 0.002, SPLIT_CORE_WIDTH = 0.005;
// Below this height the flap blends into the flat sheet.
const float LIFT_OFF = 0.012;

// A point of the flap.
struct Spot {
    vec2 place; // where it lay
    vec4 print;
    float cover;     // of the pixel, by the flap's outline
    float depth;     // inside the outline, exact only near it
    float inland;    // the same, smoother and as far as OUTLINE_REACH
    float footprint; // how much `depth` changes over a pixel
    float thin;
    float relief; // creases and grain, as a small change of slope
    float grain;
};

vec4 read_flat(sampler2D sheet, vec2 place)
{
    vec2 inside = clamp(place, vec2(0.5 * site.pixel), site.size - 0.5 * site.pixel);
    return textureLod(sheet, pixel_of_place(site, inside) / vec2(textureSize(sheet, 0)), 0.0);
}

// The distance inside the picture and the lane, and the squared cosine between that edge's normal and the
// track.
vec2 straight_edge(vec2 place)
{
    vec2 inside = min(place, site.size - place);
    vec2 edge = inside.x < inside.y ? vec2(inside.x, site.along.x) : vec2(inside.y, site.along.y);
    float offset = dot(place, site.beam), in_lane = min(offset - flap.lane.x, flap.lane.y - offset);
    edge = in_lane < edge.x ? vec2(in_lane, dot(site.beam, site.along)) : edge;
    return vec2(edge.x, edge.y * edge.y);
}

// Paper that is forced round a curve gives way in long creases, which lie nearly square to the track. Each is
// a step in the slope, and they are deepest at the flap's edges.
float creases(vec2 flat_track, float inland, float sharpness)
{
    const vec2 FREQUENCY = vec2(24.0, 4.2);
    vec2 noise = faceted_noise2(flat_track * FREQUENCY, 0u) - 0.5;
    float softness = max(0.03, 0.8 * FREQUENCY.x * site.pixel / sharpness);
    float kink = clamp(noise.y / softness, -1.0, 1.0) * max(0.5 - 1.6 * abs(noise.y), 0.0);
    return 0.34 * noise.x + kink * (0.3 + 0.3 * ramp(OUTLINE_REACH, 0.0, inland));
}

// `flat_track` is where the point lay. `squeeze` is how fast that changes as the viewer's eye moves along the
// track, and `steepness` how fast the height does.
Spot spot_at(vec2 flat_track, float squeeze, float steepness)
{
    vec2 place = place_of(site, flat_track);
    vec4 texel = read_flat(outline, place);
    vec2 depths = unpack_depths(texel.rg), straight = straight_edge(place);
    float lengthwise = straight.x < depths.x ? straight.y : texel.a;
    float slant = site.shear * steepness;
    float stretch = sqrt(mix(1.0 + slant * slant, squeeze * squeeze, lengthwise));

    Spot spot;
    spot.place = place;
    spot.print = read_flat(source, place);
    spot.depth = min(depths.x, straight.x);
    spot.inland = min(depths.y, straight.x);
    spot.footprint = site.pixel * min(stretch, OUTLINE_PIXELS);
    spot.cover = saturate(spot.depth / spot.footprint + 0.5);
    spot.thin = texel.b;

    Paper paper = paper_at(place);
    float sharpness = 1.0 / max(squeeze, 1.0);
    spot.grain = sharpness * ((0.5 + 0.7 * spot.thin) * paper.tooth + (0.12 + 0.5 * spot.thin) * paper.felt);
    spot.relief =
        flap.crumple * creases(flat_track, spot.inland, sharpness) + 0.4 * spot.grain + 0.08 * paper.cloud;
    return spot;
}

// Bare paper where the source is `print`; both are premultiplied. Translucent paper lets the print through.
vec3 bare_paper(vec4 print)
{
    return mix(print.rgb, flap.paper.rgb * print.a, flap.paper.a);
}

// `position` is in pixels.
float shadow_at(vec2 position)
{
    return sample_at(shadow_map, position * flap.shadow_scale + flap.shadow_margin, flap.shadow_size).a;
}

// The share of the pixel that lies within `width` of the flap's edge, out of the share that the flap covers.
float edging(Spot spot, float width)
{
    float inner = saturate((spot.depth - width) / spot.footprint + 0.5);
    return 1.0 - inner / max(spot.cover, 1e-3);
}

// `openness` is the share of light that other paper lets reach the spot. The result is premultiplied by the
// print's alpha.
vec3 back_color(Spot spot, vec2 normal, float openness)
{
    float facing = saturate(dot(normal, flap.sun) + 0.3 * spot.relief * (1.0 - 0.6 * normal.y));
    float grazing = normal.x * normal.x;
    vec3 light = SKY * (0.24 + 0.76 * normal.y) * (0.4 + 0.6 * openness) +
                 SUN * facing * (0.5 + 0.5 * facing) * openness + BOUNCE * grazing * grazing;
    // The torn edge is fluffy and catches light from every side.
    float fluff = 0.7 * ramp(FLUFF_WIDTH + 0.004 * spot.grain, 0.0003, spot.depth);
    light = mix(light, 0.55 + 0.45 * light, fluff);

    float show_through = SHOW_THROUGH + SPLIT_SHOW_THROUGH * spot.thin;
    // Ink seen through paper loses half its colour.
    vec3 ink = spot.print.rgb + 1.0 - spot.print.a;
    vec3 tint = mix(vec3(1.0), 0.5 * ink + dot(ink, vec3(0.5 / 3.0)), show_through * (1.0 - fluff));
    return min(bare_paper(spot.print) * tint * (1.0 + 0.09 * spot.grain) * sqrt(light), spot.print.a);
}

// Flat on the sheet and in the open, this is exactly the print.
vec3 front_color(Spot spot, vec2 normal, float openness, float height)
{
    float lifted = ramp(0.0, LIFT_OFF, height);
    float facing = saturate(dot(normal, flap.sun));
    float light = min(1.0 + 0.5 * (facing - flap.sun.y), 1.0) * openness;
    float gloss = facing * facing;
    gloss *= gloss;
    gloss *= gloss;
    vec3 color = spot.print.rgb * light;
    color += (spot.print.a - color) * (0.015 + 0.08 * gloss * gloss) * openness * lifted;

    float core = CORE_WIDTH + SPLIT_CORE_WIDTH * spot.thin * spot.thin;
    vec3 edge = bare_paper(spot.print) * (0.6 + 0.37 * light);
    return mix(color, edge, lifted * edging(spot, core));
}
