#version 310 es
// A spiral from the fold to the crest, where it shows the print.
#include "tear/spiral.glsl"

// A shadow that lies on the fold climbs this far up the paper.
const float SHADED_HEIGHT = 0.15;
// The hollow of the arch darkens as it steepens.
const float HOLLOW_SHADE = 0.3;

// Steep paper puts several pixels of print into one, which would shimmer if only one were read.
vec4 averaged_print(vec2 place)
{
    vec2 step = site.along * site.pixel * 0.3 * max(spiral_squeeze() - 1.0, 0.0);
    return 0.5 * (read_flat(source, place - step) + read_flat(source, place + step));
}

void main()
{
    vec2 track = track_of_pixel(site, gl_FragCoord.xy);
    Spot spot = spiral_spot();
    spot.print = averaged_print(spot.place);
    vec2 foot = pixel_of_place(site, place_of(site, vec2(flap.fold, track.y)));
    float openness = 1.0 - shadow_at(foot) * ramp(SHADED_HEIGHT, 0.0, height);
    vec2 normal = normalize(tangent.yx);
    openness *= 1.0 - HOLLOW_SHADE * normal.x * normal.x;
    // This face gives way at the crest, or it would darken the edge of the other.
    float cover =
        flap.fold - track.x > 0.0 ? spot.cover * saturate((track.x - sail.crest) * site.pixels - 0.5) : 0.0;
    color = vec4(front_color(spot, normal, openness, height), spot.print.a) * cover;
}
