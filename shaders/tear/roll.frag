#version 310 es
// Looks down through the layers of a roll, nearest first, until the pixel is covered.
// server/effects/tear/curl.h describes the layers.
#include "tear/flap.glsl"

uniform uint layers;                     // a bit for each that may show here
uniform int grounded_layer;              // the one that leaves the sheet; negative once the roll is free
uniform float outer_radius, outer_start; // of the layer of bit 0
uniform float gap, axis_height;
uniform vec3 cone, ripple;

out vec4 color;

const uint UPPER_LAYERS = 0xaaaaaaaau;
const float DENT_DEPTH = 0.04;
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
    return 1.0 - shade * opacity * min(shadow_strength, 1.25);
}

void main()
{
    vec2 track = track_of(place_of_pixel(gl_FragCoord.xy));
    float scale = 1.0 + wave(cone, track.y) + wave(ripple, track.y);
    float dent = DENT_DEPTH * crumple * (faceted_noise2(vec2(track.y * 13.0, anchor * 4.0), 1u).x - 0.5);
    float ground_light = 1.0 - shadow_at(track);
    float openness = 1.0;
    color = vec4(0.0);

    // The paper joins the lowest layer at the fold, so that layer has no front half.
    uint absent = grounded_layer == 0 && fold - track.x <= 0.0 ? 1u : 0u;
    uint pending = layers;
    do {
        bool is_upper = (pending & UPPER_LAYERS) != 0u;
        int index = is_upper ? findLSB(pending & UPPER_LAYERS) : findMSB(pending);
        uint bit = 1u << uint(index);
        float side = is_upper ? 1.0 : -1.0;
        float radius = outer_radius - 0.5 * gap * float(index);
        float start = outer_start + 0.5 * PI * float(index) * (outer_radius + radius + 0.5 * gap);

        float offset = (track.x - fold) / (scale + dent) + (is_upper ? 0.5 * gap : 0.0);
        float clearance = (radius - abs(offset)) * scale;
        float x = clamp(offset / radius, -1.0, 1.0);
        vec2 normal = vec2(side * x, sqrt(1.0 - x * x));
        float height = scale * (axis_height + side * radius * normal.y);
        float behind = scale * (start + radius * arc_cosine(-side * x));
        // A pixel at the silhouette spans a finite arc, however steep the paper is at its centre.
        float squeeze = inversesqrt(min(normal.y * normal.y + pixel / (radius * scale), 1.0));
        Spot spot = spot_at(vec2(anchor - behind, track.y + shear * height), squeeze, x * squeeze);

        // A lower half gives way at the silhouette that it shares with an upper one, or it would darken it.
        bool is_grounded = index == grounded_layer;
        float cover = spot.cover * saturate(clearance / pixel + (is_upper ? 0.5 : 0.0));
        cover = bit == absent ? 0.0 : cover;

        float inside = is_grounded ? ground_light : 0.86 - 0.4 * ramp(0.0, OUTLINE_REACH, spot.inland);
        vec3 face = is_upper ? back_color(spot, normal, openness)
                             : front_color(spot, normal, inside * (0.3 + 0.7 * openness), height);
        color += vec4(face, spot.print.a) * cover * (1.0 - color.a);

        float outside = max(-spot.inland, 4.0 * -clearance);
        openness *= light_past(outside, spot.print.a * (is_upper ? 1.0 : 0.6));
        // Layers nest, so a pixel that is clear of one is clear of all within it.
        pending &= clearance < -max(pixel, 0.25 * OUTLINE_REACH) ? bit - 1u : ~bit;
        pending &= ~absent;
    } while (pending != 0u && color.a < OPAQUE);
}
