#version 310 es
// Looks down through the layers of a roll, nearest first, until the pixel is covered.
#include "tear/flap.glsl"

flat in Roll roll;

out vec4 color;

const uint UPPER_LAYERS = 0xaaaaaaaau;
const float DENT_DEPTH = 0.04;
const vec2 DENT_FREQUENCY = vec2(13.0, 4.0);
// How far beyond its silhouette a layer shades those under it.
const float SIDE_SHADE_REACH = 0.01;
const float OPAQUE = 0.998;

float wave(vec3 form, float position)
{
    return form.x * sin(form.y * position + form.z);
}

// Within 0.0001, which the built-in acos need not be (Abramowitz and Stegun, 4.4.45).
float arc_cosine(float x)
{
    float a = abs(x);
    float angle = sqrt(1.0 - a) * (1.5707288 + a * (-0.2121144 + a * (0.074261 - 0.0187293 * a)));
    return x < 0.0 ? PI - angle : angle;
}

// The share of light that passes a layer, at a distance outside its edge.
float light_past(float distance, float opacity)
{
    float shade =
        0.42 * ramp(0.3 * OUTLINE_REACH, -0.008, distance) + 0.36 * ramp(OUTLINE_REACH, -0.01, distance);
    return 1.0 - shade * opacity * min(flap.shadow_strength, 1.25);
}

// Where a line of sight meets one layer.
struct Hit {
    vec2 normal;
    float height;
    float clearance; // inside the layer's silhouette
    Spot spot;
};

// `offset` is from the fold, at a scale of 1.
Hit hit_layer(int index, bool is_upper, float offset, float position_across, float scale)
{
    float side = is_upper ? 1.0 : -1.0;
    float radius = roll.outer_radius - 0.5 * roll.gap * float(index);
    float start = roll.outer_start + 0.5 * PI * float(index) * (roll.outer_radius + radius + 0.5 * roll.gap);
    offset += is_upper ? 0.5 * roll.gap : 0.0;
    float x = clamp(offset / radius, -1.0, 1.0);

    Hit hit;
    hit.normal = vec2(side * x, sqrt(1.0 - x * x));
    hit.height = scale * (roll.axis_height + side * radius * hit.normal.y);
    hit.clearance = scale * (radius - abs(offset));
    float behind = scale * (start + radius * arc_cosine(-side * x));
    // A pixel at the silhouette spans a finite arc, however steep the paper is at its centre.
    float squeeze = inversesqrt(min(hit.normal.y * hit.normal.y + site.pixel / (radius * scale), 1.0));
    hit.spot =
        spot_at(vec2(flap.anchor - behind, position_across + site.shear * hit.height), squeeze, x * squeeze);
    return hit;
}

vec4 shade_layer(Hit hit, bool is_upper, bool is_grounded, float openness, float ground_light)
{
    // The inside of the tube darkens away from its mouth.
    float inside = is_grounded ? ground_light : 0.86 - 0.4 * ramp(0.0, OUTLINE_REACH, hit.spot.inland);
    vec3 face = is_upper ? back_color(hit.spot, hit.normal, openness)
                         : front_color(hit.spot, hit.normal, inside * (0.3 + 0.7 * openness), hit.height);
    // A lower half gives way at the silhouette that it shares with an upper one, or it would darken it.
    float cover = hit.spot.cover * saturate(hit.clearance * site.pixels + (is_upper ? 0.5 : 0.0));
    return vec4(face, hit.spot.print.a) * cover;
}

// A bit for each layer whose silhouette comes near enough to cover or shade the pixel. Layers nest, so these
// are the outer ones. Behind the fold each upper layer ends with the lower one before it, and in front with
// the next.
uint layers_within_reach(float offset, float scale)
{
    float room = roll.outer_radius - abs(offset) + max(site.pixel, SIDE_SHADE_REACH) / scale;
    int innermost = 2 * int(clamp(room / roll.gap, 0.0, 15.0)) + (offset < 0.0 ? 1 : 0);
    // The paper joins the lowest layer at the fold, so that layer has no front half.
    uint absent = roll.grounded_layer == 0 && offset >= 0.0 ? 1u : 0u;
    return (0xffffffffu >> (31 - innermost)) & ~absent;
}

void main()
{
    vec2 track = track_of_pixel(site, gl_FragCoord.xy);
    float scale = 1.0 + wave(roll.cone, track.y) + wave(roll.ripple, track.y);
    float dent =
        DENT_DEPTH * flap.crumple * (faceted_noise2(vec2(track.y, flap.anchor) * DENT_FREQUENCY, 1u).x - 0.5);
    float offset = (track.x - flap.fold) / (scale + dent);
    float ground_light = 1.0 - shadow_at(gl_FragCoord.xy);

    float openness = 1.0;
    uint pending = roll.layers & layers_within_reach(offset, scale);
    color = vec4(0.0);

    do {
        bool is_upper = (pending & UPPER_LAYERS) != 0u;
        int index = is_upper ? findLSB(pending & UPPER_LAYERS) : findMSB(pending | 1u);
        Hit hit = hit_layer(index, is_upper, offset, track.y, scale);
        vec4 layer = shade_layer(hit, is_upper, index == roll.grounded_layer, openness, ground_light);
        color += pending == 0u ? vec4(0.0) : layer * (1.0 - color.a);

        float outside = max(-hit.spot.inland, -hit.clearance * OUTLINE_REACH / SIDE_SHADE_REACH);
        openness *= light_past(outside, hit.spot.print.a * (is_upper ? 1.0 : 0.6));
        pending &= ~(1u << index);
    } while (pending != 0u && color.a < OPAQUE);
}
