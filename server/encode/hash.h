/* Spreading numbers evenly, for hash tables and for sampling. */
#pragma once

#include <stdint.h>

/* Of 2^32. Multiplying by it scatters a number's bits; adding it steps evenly through the range. */
static const uint32_t GOLDEN_RATIO = 0x9E3779B1;

/* A slot in a table of 2^bits. */
static inline uint32_t hash_bits(uint32_t value, int bits)
{
    return value * GOLDEN_RATIO >> (32 - bits);
}
