/* Pictures by URL. Calls block, and any number of threads may make them. */
#pragma once

#include "base/allowance.h"
#include "base/buffer.h"
#include "base/patience.h"

struct remote;

struct remote_config {
    const char *allowed; /* FXD_ALLOWED_SOURCES; NULL or empty allows nothing */
    bool any_address;    /* for `fxd render`, which fetches what its user names */
    double timeout;      /* seconds for one picture, redirects included (FXD_FETCH_TIMEOUT) */
    int most_redirects;  /* FXD_FETCH_REDIRECTS */
    size_t most_bytes;   /* of one picture (FXD_MAX_BODY) */
    size_t cache_size;   /* bytes of fetched pictures kept while their origins allow (FXD_FETCH_CACHE_SIZE) */
};

struct fetched {
    struct bytes content; /* lasts as long as the arena */
    double fresh_for;     /* seconds that a result made from it may be cached; 0 if it may not */
};

/* Fails, naming the setting, if `allowed` cannot be read. Ends with the arena. */
struct remote *remote_new(struct arena *arena, const struct remote_config *config, struct error *error);

/* What can be told without the network: fails with address_not_allowed or invalid_value. */
bool remote_allows(const struct remote *remote, const char *url, struct error *error);

/* Downloaded bytes are added to `claim`. The error has no pointer, and never holds the URL's credentials. */
bool remote_fetch(struct remote *remote, struct arena *arena, const char *url,
                  const struct patience *patience, struct claim *claim, struct fetched *fetched,
                  struct error *error);
