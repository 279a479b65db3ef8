#version 310 es
// Powder with every kind of motion.
#include "disintegrate/splat.glsl"
