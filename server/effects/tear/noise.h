/* Randomness for the parts of a tear that are worked out on the CPU. */
#pragma once

#include "effects/hash.h"
#include "effects/tear/layout.h"

/* Two numbers from -1 to 1 that depend only on the arguments. */
static inline struct xy tear_random(int x, int y, uint32_t salt)
{
    uint32_t bits = hash_cell(x, y, salt);
    return (struct xy){ (int)(bits & 0xffff) / 32767.5F - 1, (int)(bits >> 16) / 32767.5F - 1 };
}
