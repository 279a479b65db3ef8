#version 310 es
// The mesh is smooth. Ribs are drawn by bending the normal, and by cutting scallops in the silhouette's fins.
#include "hose/studio.glsl"

const float GLOSS = 0.85, RIB_SLOPE = 1.5, VALLEY_SHADE = 0.78;

void main()
{
    float footprint = length(vec2(dFdx(pattern.y), dFdy(pattern.y))); // ribs per pixel
    // Seen aslant, each rib hides the valley behind it, first of all near the silhouette.
    float aslant = saturate(1.3 * abs(direction.z));
    float contrast = pattern.z * saturate(2.0 - 4.0 * footprint) * (1.0 - aslant * ramp(0.66, 0.5, facing.z));
    float across = 2.0 * fract(pattern.y) - 1.0; // 0 on a crest
    float crest = 1.0 - across * across;
    float slope = RIB_SLOPE * contrast * across * saturate((1.0 - abs(across)) / (3.0 * footprint + 0.1));
    vec3 normal = facing_eye(facing.xyz + slope * direction);
    float shade = 1.0 - VALLEY_SHADE * mix(0.25 * pattern.z, (1.0 - crest) * (1.0 - crest), contrast);
    float height = mix(mix(0.7, crest, contrast), 1.0, aslant);
    finish(shade * shade_solid(tint.rgb, normal, roughness + 1.5 * footprint * contrast, GLOSS),
           tint.a + pattern.w * height);
}
