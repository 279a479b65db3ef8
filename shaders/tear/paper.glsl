// The paper's fibres, from a repeating patch that server/effects/tear/paper.c makes.
#include "lib/common.glsl"

layout(binding = 0) uniform sampler2D paper_patch;

struct Paper {
    float felt;  // the mat of fibres, about 0 on average
    float tooth; // fine relief under a slanting light, -0.5 to 0.5
    float cloud; // uneven thickness, -0.5 to 0.5
    float stray; // single long fibres, 0 to 1
};

const float PATCH_LENGTH = 0.17;
const float MEAN_FELT = 0.28;
// Turning the patch hides its rows.
const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);

Paper paper_at(vec2 place)
{
    vec4 texel = textureLod(paper_patch, TURN / PATCH_LENGTH * place, 0.0);
    return Paper(texel.r - MEAN_FELT, texel.g - 0.5, texel.b - 0.5, texel.a);
}
