// How far each lane has been torn.
#include "tear/layout.glsl"

uniform vec3 folds;
uniform vec2 lane_ends;

// Positive where the sheet has been torn.
float behind_fold(vec2 place)
{
    float offset = dot(place, beam);
    float fold = offset < lane_ends.x ? folds.x : offset < lane_ends.y ? folds.y : folds.z;
    return fold - track_of(place).x;
}
