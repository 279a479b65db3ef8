// What holds for a whole draw. llvmpipe gathers a fragment shader's uniforms lane by lane, for every pixel,
// so the vertex shaders take each of these as a uniform, `given_...`, and hand it on flat.
#include "lib/common.glsl"

// Where the tear lies on the canvas. server/effects/tear/layout.h describes places and the track.
struct Site {
    vec2 corner; // of the picture, in pixels
    vec2 size;
    vec2 along, across, beam, fall;
    float pixel, pixels; // the length of one, and their number in a length of 1
    float shear;
};

struct Bake {
    vec2 field_size;
    float field_scale; // cells in a length of 1
    float detail, shadow_strength;
    uint seed;
};

struct Flap {
    vec4 paper; // with straight alpha
    vec2 lane;
    vec2 sun; // towards the light: along the track, and up
    vec2 shadow_size;
    float shadow_scale, shadow_margin; // from pixels to the shadow's texels
    float fold, anchor;
    float shadow_strength, crumple;
};

// server/effects/tear/curl.h describes the layers.
struct Roll {
    vec3 cone, ripple;
    uint layers;                     // a bit for each that may show here
    int grounded_layer;              // the one that leaves the sheet; negative once the roll is free
    float outer_radius, outer_start; // of the layer of bit 0
    float gap, axis_height;
};

// One face of a spiral.
struct Sail {
    float rate;
    float crest; // the silhouette, along the track
};
