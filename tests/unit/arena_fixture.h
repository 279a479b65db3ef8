/* cmocka set-up and tear-down that give a test an arena as its state. */
#pragma once

#include "base/arena.h"

static inline int open_arena(void **arena)
{
    *arena = arena_new();
    return 0;
}

static inline int close_arena(void **arena)
{
    arena_free(*arena);
    return 0;
}
