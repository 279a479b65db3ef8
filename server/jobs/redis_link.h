/* The connections behind the Redis store, through which it calls store.lua. Thread-safe. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <hiredis/hiredis.h>

struct redis_link;

/* Connects on first use. Fails, naming FXD_STORE, if the URL cannot be read. */
struct redis_link *redis_link_new(struct arena *arena, const char *url, struct error *error);

/*
 * Calls one of the script's operations. `types` is as for database_run: t for const char *, d for double and
 * b for struct bytes. The reply lasts as long as the arena; NULL with store_unavailable.
 */
const redisReply *redis_link_call(struct redis_link *link, struct arena *arena, struct error *error,
                                  const char *operation, const char *types, ...);
