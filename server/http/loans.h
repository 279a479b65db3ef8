/*
 * Results that are being sent. A slow reader keeps its result in memory, even once the cache has let it go,
 * so each counts against the allowance: once, however many are reading it. Thread-safe.
 */
#pragma once

#include "base/allowance.h"
#include "base/blob.h"

struct loans;

struct loans *loans_new(struct arena *arena, struct allowance *allowance);

/* Takes over the caller's reference to `file`, until the reader's arena is freed. */
void loans_lend(struct loans *loans, struct arena *reader, struct blob *file);
