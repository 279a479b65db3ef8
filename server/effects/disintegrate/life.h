/* How long a particle of any shape lives. */
#pragma once

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/params.h"

struct life {
    float shortest, longest;
};

static inline struct life life_for(const struct disintegrate *params)
{
    float longest = params->lifetime * params->linger;
    return (struct life){ longest * (1 - params->life_randomness), longest };
}

/* `share` shortens the life, and the end of the effect cuts it short. Never 0. */
ALWAYS_INLINE float life_of(struct life life, uint32_t lot, float release, float share)
{
    const uint32_t LIFE = 0x9e3779b1U;
    float length = chance_blend(life.shortest, life.longest, chance_of(lot, LIFE)) * share;
    length = LESSER(length, 1 - release);
    return GREATER(length, 1e-6F);
}
