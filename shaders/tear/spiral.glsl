// What both faces of a spiral get from spiral.vert.
#include "tear/flap.glsl"

flat in Sail sail;
in vec2 flat_position;
in vec2 tangent;
in float height;
out vec4 color;

const float MOST_SQUEEZE = 8.0;

float spiral_squeeze()
{
    return 1.0 / max(abs(tangent.x), 1.0 / MOST_SQUEEZE);
}

Spot spiral_spot()
{
    float squeeze = spiral_squeeze();
    return spot_at(vec2(flap.anchor - flat_position.x, flat_position.y), squeeze, tangent.y * squeeze);
}
