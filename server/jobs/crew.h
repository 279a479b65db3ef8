/* Threads that repeat one piece of background work, and rest while there is none. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct crew;

/*
 * Returns whether it found work, and so should be called again at once. On finding some it calls crew_wake,
 * so that another thread looks meanwhile. `scratch` ends with the call.
 */
typedef bool crew_work(struct crew *crew, void *context, struct arena *scratch);

/* An idle crew looks for work every `interval` seconds. Freeing the arena waits for the work in hand. */
struct crew *crew_start(struct arena *arena, int threads, double interval, crew_work *work, void *context,
                        struct error *error);

/* Ends one thread's rest. */
void crew_wake(struct crew *crew);

/* No more work is started. */
void crew_dismiss(struct crew *crew);

bool crew_is_idle(struct crew *crew);

/* Whether the arena is being freed, so that work in hand should be dropped. */
bool crew_is_leaving(struct crew *crew);
