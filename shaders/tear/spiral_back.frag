#version 310 es
// A spiral beyond the crest, where it shows the back of the paper.
#include "tear/spiral.glsl"

// Seen from above, the back is so steep that its true normal would leave it one flat grey. It is shaded like
// a barrel instead, whose radius is in lengths per radian of the spiral, and which leans no further than
// this.
const float BARREL_RADIUS = 0.23, MOST_LEAN = 0.8;
// The barrel swells and narrows along the fold, like a sail.
const float BILLOW = 0.16, BILLOW_FREQUENCY = 7.0;
// Little light reaches the steep paper at the crest.
const float CREST_SHADE = 0.4;

void main()
{
    vec2 track = track_of_pixel(site, gl_FragCoord.xy);
    Spot spot = spiral_spot();
    float billow = 1.0 + BILLOW * min(flap.crumple, 1.0) * sin(BILLOW_FREQUENCY * flat_position.y);
    float radii = max(track.x - sail.crest, 0.0) * sail.rate / BARREL_RADIUS * billow;
    float past_top = max(radii - 1.0, 0.0);
    float lean =
        min(radii - 1.0, 0.0) + past_top * inversesqrt(1.0 + past_top * past_top / (MOST_LEAN * MOST_LEAN));
    float openness = 1.0 - CREST_SHADE * ramp(0.9, -0.3, radii);
    float cover = spot.cover * saturate((track.x - sail.crest) * site.pixels);
    color = vec4(back_color(spot, vec2(lean, sqrt(1.0 - lean * lean)), openness), spot.print.a) * cover;
}
