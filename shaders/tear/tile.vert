#version 310 es
// Rectangles of the canvas, cut off a little beyond a line across the track.
#include "tear/layout.glsl"

layout(location = 0) in vec2 position; // in pixels
uniform float limit;

const float SPARE_PIXELS = 4.0, DEPTH_IN_PIXELS = 32768.0;

void main()
{
    // The far clipping plane does the cutting.
    float beyond = (dot(place_of_pixel(position), along) - limit) / pixel - SPARE_PIXELS;
    gl_Position = vec4(clip_of_pixel(position), 1.0 + max(beyond / DEPTH_IN_PIXELS, -1.0), 1.0);
}
