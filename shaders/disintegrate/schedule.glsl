// When each pixel of the picture leaves, as schedule.h packs it.

uniform usampler2D schedule;
uniform ivec2 visible_corner, visible_size; // where it lies on the canvas
uniform float window;                       // a pixel takes this long to leave

struct Departure {
    float time;
    float reach;  // how far ahead the edge ramp shows here, as a share of its width
    float strand; // 1 along the ridges that become wisps
};

Departure departure_at(ivec2 canvas_pixel)
{
    uint word = texelFetch(schedule, canvas_pixel - visible_corner, 0).x;
    return Departure(unit2_of(word).x, unit4_of(word).z, unit4_of(word).w);
}
