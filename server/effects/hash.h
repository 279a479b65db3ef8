/* Randomness from integers, so that it depends on nothing but its arguments. */
#pragma once

#include <stdint.h>

/* The same as in shaders/lib/noise.glsl. It is always inlined, so that the loops which call it vectorise. */
__attribute__((always_inline)) static inline uint32_t hash_cell(int x, int y, uint32_t salt)
{
    uint32_t bits = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + salt * 0x9e3779b9U;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}
