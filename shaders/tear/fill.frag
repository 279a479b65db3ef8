#version 310 es
// One colour, behind the folds.
#include "tear/folds.glsl"

uniform vec4 fill;
out vec4 color;

void main()
{
    if (behind_fold(place_of_pixel(gl_FragCoord.xy)) <= 0.0)
        discard;
    color = fill;
}
