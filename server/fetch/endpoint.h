/* The address of a server that an operator names by URL, such as redis://:password@host:6379/0. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Percent-decoded. Each is empty where the URL has no such part. */
struct endpoint {
    const char *scheme, *user, *password, *host, *port, *path;
};

bool endpoint_parse(struct arena *arena, const char *url, struct endpoint *endpoint);
