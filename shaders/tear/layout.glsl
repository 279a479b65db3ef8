// Between pixels, places and the track.
#include "tear/constants.glsl"

vec2 place_of_pixel(Site site, vec2 position)
{
    return (position - site.corner) * site.pixel;
}

vec2 pixel_of_place(Site site, vec2 place)
{
    return place * site.pixels + site.corner;
}

vec2 place_of(Site site, vec2 track)
{
    return site.along * track.x + site.across * track.y;
}

vec2 track_of_pixel(Site site, vec2 position)
{
    vec2 place = place_of_pixel(site, position);
    return vec2(dot(place, site.along), dot(place, site.across));
}
