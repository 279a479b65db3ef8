/* A bound on the bytes that all requests together hold. Thread-safe. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdatomic.h>

struct allowance {
    size_t most;
    atomic_size_t held;
};

/* One request's part of an allowance. */
struct claim {
    struct allowance *allowance;
    size_t bytes;
};

/* An empty claim that is given back when the arena is freed. */
struct claim *claim_new(struct arena *arena, struct allowance *allowance);

/* Fails with busy. A NULL claim is unbounded. */
bool claim_grow(struct claim *claim, size_t bytes, struct error *error);

/* For bytes that exist already. It may overdraw the allowance, which then refuses others. */
void claim_charge(struct claim *claim, size_t bytes);
