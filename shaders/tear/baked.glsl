// What bake.frag leaves for each pixel of the flat sheet. Neither depends on the picture.
//
// marks, for the sheet that stays:
//   r  the share of the pixel that keeps its print
//   g  the share that is bare paper
//   b  how bright that paper is
//   a  the shadow on the rest
// outline, for the flap:
//   r  the distance inside its edge, finely, within fine_reach()
//   g  the same within OUTLINE_REACH
//   b  how thin the paper is where it has split from the rim
//   a  the square of the cosine between the edge's normal and the track
#include "tear/layout.glsl"

flat in Site site;

// server/effects/tear/bake.h has the first too. The second is the least number of pixels in fine_reach().
const float OUTLINE_REACH = 0.04, OUTLINE_PIXELS = 5.0;

float fine_reach()
{
    return max(0.008, OUTLINE_PIXELS * site.pixel);
}

vec2 pack_depths(vec2 depths)
{
    return 0.5 + 0.5 * depths / vec2(fine_reach(), OUTLINE_REACH);
}

vec2 unpack_depths(vec2 texel)
{
    return (2.0 * texel - 1.0) * vec2(fine_reach(), OUTLINE_REACH);
}
