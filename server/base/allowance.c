#include "base/allowance.h"

static void give_back(void *claim)
{
    const struct claim *self = claim;
    atomic_fetch_sub(&self->allowance->held, self->bytes);
}

struct claim *claim_new(struct arena *arena, struct allowance *allowance)
{
    struct claim *claim = ARENA_NEW(arena, struct claim);
    claim->allowance = allowance;
    arena_defer(arena, give_back, claim);
    return claim;
}

bool claim_grow(struct claim *claim, size_t bytes, struct error *error)
{
    if (!claim)
        return true;
    struct allowance *allowance = claim->allowance;
    size_t held = atomic_load(&allowance->held);
    do {
        if (held + bytes > allowance->most)
            return error_set(
                error, ERROR_BUSY,
                "Requests in hand already hold %zu of the %zu bytes allowed (FXD_MAX_HELD). Try again "
                "shortly.",
                held, allowance->most);
    } while (!atomic_compare_exchange_weak(&allowance->held, &held, held + bytes));
    claim->bytes += bytes;
    return true;
}

void claim_charge(struct claim *claim, size_t bytes)
{
    atomic_fetch_add(&claim->allowance->held, bytes);
    claim->bytes += bytes;
}
