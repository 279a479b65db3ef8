#version 310 es
// Powder without the seldom used motions, which flies faster.
#define PLAIN_FLIGHT
#include "disintegrate/splat.glsl"
