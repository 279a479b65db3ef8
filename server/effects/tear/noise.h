/* Randomness for the parts of a tear that are worked out on the CPU. */
#pragma once

#include "effects/tear/layout.h"

/* Two numbers from -1 to 1 that depend only on the arguments. */
static inline struct xy tear_random(int x, int y, uint32_t salt)
{
    uint32_t bits = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + salt * 0x9e3779b9U;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    bits ^= bits >> 16;
    return (struct xy){ (int)(bits & 0xffff) / 32767.5F - 1, (int)(bits >> 16) / 32767.5F - 1 };
}
