/* Keeps a worker, which reads strangers' files, away from secrets and the network. Private to pool/. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <sys/types.h>

/*
 * Starts `fxd worker` with one end of a new socket and a bare environment. It dies when the calling thread
 * ends. Returns the other end, or -1.
 */
int sandbox_spawn(pid_t *pid, struct error *error);

/* In the worker, first. Fails if the pool did not start this process. */
bool sandbox_attach_to_parent(void);

/* In the worker, before it sees a request. What it spawns is bound too. */
bool sandbox_enter(size_t most_memory, struct error *error);
