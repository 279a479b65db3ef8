#version 310 es
// One face of a spiral: the print as far as the crest, or the back beyond it.
#include "tear/flap.glsl"

uniform bool shows_back;
uniform float crest; // the silhouette, along the track

in vec2 flat_position;
in vec2 tangent;
in float height;
out vec4 color;

// The sheet's shadow climbs this far up the paper that rises from it.
const float SHADED_HEIGHT = 0.12;
const float MOST_SQUEEZE = 8.0;

// Steep paper puts several pixels of print into one, which would shimmer if only one were read.
vec4 averaged_print(vec2 flat_track, float squeeze, vec4 middle)
{
    vec2 place = place_of(flat_track), step = along * pixel * 0.4 * max(squeeze - 1.0, 0.0);
    return (middle + read_flat(source, place - step) + read_flat(source, place + step)) / 3.0;
}

void main()
{
    vec2 track = track_of(place_of_pixel(gl_FragCoord.xy));
    vec2 flat_track = vec2(anchor - flat_position.x, flat_position.y);
    float squeeze = 1.0 / max(abs(tangent.x), 1.0 / MOST_SQUEEZE);
    Spot spot = spot_at(flat_track, squeeze, tangent.y * squeeze);
    spot.print = averaged_print(flat_track, squeeze, spot.print);

    vec2 normal = normalize(tangent.yx) * (shows_back ? -1.0 : 1.0);
    float openness = 1.0 - shadow_at(track) * ramp(SHADED_HEIGHT, 0.0, height);
    vec3 face = shows_back ? back_color(spot, normal, 1.0) : front_color(spot, normal, openness, height);
    float cover = spot.cover * saturate((track.x - crest) / pixel - (shows_back ? 0.0 : 0.5));
    color = vec4(face, spot.print.a) * (!shows_back && fold - track.x <= 0.0 ? 0.0 : cover);
}
