/* Signed URLs: HMAC-SHA256 over the request target, from /v1/render? up to &signature=. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define SIGNED_PREFIX "/v1/render?"

/* `target` with a signature by the first of the comma-separated `keys`; NULL if there is no key. */
const char *signature_add(struct arena *arena, const char *keys, const char *target);

/* Whether the target ends in a signature of the rest by any of the keys. */
bool signature_holds(struct arena *arena, const char *keys, const char *target);
