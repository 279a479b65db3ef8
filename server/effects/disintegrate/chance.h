/* Random numbers and noise. All are free of branches, so that the loops which call them vectorise. */
#pragma once

#include "base/macros.h"
#include "effects/hash.h"

#include <math.h>

/* Compiles a function into its caller, and so for the same processor. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Keeps the uses of one seed unrelated. */
enum chance_salt {
    SALT_GRAIN,
    SALT_TURN,
    SALT_CRUMB,
    SALT_STRAND,
    SALT_FLAKE,
    SALT_SHARD,
    SALT_TRUNK,
    SALT_TWIG,
    SALT_OCTAVE /* and one more for each further octave */
};

ALWAYS_INLINE uint32_t chance_salt(uint32_t seed, int purpose)
{
    return hash_cell((int)seed, purpose, 1);
}

/* Byte `index` of a hash, as a number between 0 and 1. */
ALWAYS_INLINE float chance_byte(uint32_t bits, int index)
{
    return ((int)(bits >> (8 * index) & 0xff) + 0.5F) / 256;
}

/* A number between 0 and 1 from the top 24 bits of a hash. */
ALWAYS_INLINE float chance_unit(uint32_t bits)
{
    return (int)(bits >> 8) / 16777216.0F;
}

/* One of a particle's random numbers, from 0 to 1: its hash times an odd constant for the purpose. */
ALWAYS_INLINE float chance_of(uint32_t lot, uint32_t purpose)
{
    return (int32_t)(lot * purpose) / 4294967296.0F + 0.5F;
}

ALWAYS_INLINE float chance_blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* The nearest number from 0 to 1. */
ALWAYS_INLINE float chance_within(float share)
{
    share = GREATER(share, 0.0F);
    return LESSER(share, 1.0F);
}

/* The two lowest bytes of a hash as a gradient, in units of 2 ^ -32. */
ALWAYS_INLINE float chance_slope(uint32_t bits, float x, float y)
{
    bits ^= 0x8080;
    return (int32_t)(bits << 24) * x + (int32_t)(bits << 16) * y;
}

/* Smooth gradient noise with one cell per unit, mostly between -1 and 1. */
ALWAYS_INLINE float chance_noise(float x, float y, uint32_t salt)
{
    int column = (int)floorf(x), row = (int)floorf(y);
    float u = x - column, v = y - row;
    float across = u * u * (3 - 2 * u), down = v * v * (3 - 2 * v);
    float top = chance_blend(chance_slope(hash_cell(column, row, salt), u, v),
                             chance_slope(hash_cell(column + 1, row, salt), u - 1, v), across);
    float bottom = chance_blend(chance_slope(hash_cell(column, row + 1, salt), u, v - 1),
                                chance_slope(hash_cell(column + 1, row + 1, salt), u - 1, v - 1), across);
    return 0x1p-30F * chance_blend(top, bottom, down);
}
