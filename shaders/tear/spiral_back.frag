#version 310 es
// A spiral beyond the crest, where it shows the back of the paper.
#include "tear/spiral.glsl"

uniform float rate, crest_angle;

// The back's normal points backwards at the crest and rises from there. Seen from above, the back is so steep
// that it would be grey throughout, so the normal rises faster than the paper turns.
const float MOST_TURN = 2.05, TURN_RATE = 2.5;

void main()
{
    vec2 track = track_of(place_of_pixel(gl_FragCoord.xy));
    Spot spot = spiral_spot();
    float past_crest = rate * flat_position.x - crest_angle;
    float turned = MOST_TURN * (1.0 - exp(-TURN_RATE * max(past_crest, 0.0)));
    vec2 normal = vec2(-cos(turned), sin(turned));
    float cover = spot.cover * saturate((track.x - crest) / pixel);
    color = vec4(back_color(spot, normal, 1.0), spot.print.a) * cover;
}
