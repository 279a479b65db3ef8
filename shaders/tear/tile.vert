#version 310 es
// Rectangles of the canvas, cut down to a stretch of the track.
#include "tear/layout.glsl"

layout(location = 0) in vec2 position; // in pixels
uniform vec2 stretch;

void main()
{
    // The near and far clipping planes do the cutting.
    float share = (track_of(place_of_pixel(position)).x - stretch.x) / (stretch.y - stretch.x);
    gl_Position = vec4(clip_of_pixel(position), 2.0 * share - 1.0, 1.0);
}
