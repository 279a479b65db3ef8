#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A listening socket that the caller closes, or -1. `url` reaches it from this machine. */
int listener_open(struct arena *arena, const char *address, int port, const char **url, struct error *error);

/* The URL at which this machine reaches a server that is bound to `address`. */
const char *listener_url(struct arena *arena, const char *address, int port);
