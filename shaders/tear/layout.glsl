// Where the tear lies on the canvas. server/effects/tear/layout.h describes places and the track.
#include "lib/common.glsl"

uniform vec2 canvas_size, picture_corner; // in pixels
uniform vec2 picture_size;
uniform float pixel;
uniform vec2 along, across, beam, fall;
uniform float shear;

vec2 place_of_pixel(vec2 position)
{
    return (position - picture_corner) * pixel;
}

vec2 pixel_of_place(vec2 place)
{
    return place / pixel + picture_corner;
}

vec2 track_of(vec2 place)
{
    return vec2(dot(place, along), dot(place, across));
}

vec2 place_of(vec2 track)
{
    return along * track.x + across * track.y;
}

vec2 clip_of_pixel(vec2 position)
{
    return position / canvas_size * 2.0 - 1.0;
}
