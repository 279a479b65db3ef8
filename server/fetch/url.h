/* http and https URLs, read by the same parser that will connect to them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct url {
    const char *whole; /* with credentials and query: never show it */
    const char *shown; /* without them, and short enough for a message or a log line */
    const char *scheme, *host, *port;
    const char *path; /* percent-encoded; starts with a slash */
    bool has_secrets; /* credentials or a query */
};

/* `text` may be relative if there is a `base`. Fails with invalid_value, or with address_not_allowed for
 * another scheme. The error never quotes the text. */
bool url_parse(struct arena *arena, const struct url *base, const char *text, struct url *url,
               struct error *error);

/* Whether the URL has the prefix's scheme, host and port, and a path that no server could read as outside the
 * prefix's. */
bool url_is_under(const struct url *url, const struct url *prefix);
