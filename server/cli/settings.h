/* The server's settings: one table, read from FXD_ variables and from flags, which win. */
#pragma once

#include "http/server.h"

struct settings {
    struct server_config server;
    struct pool_config pool;
    struct remote_config remote;
    struct jobs_config jobs; /* `fxd render` shares its limits */
};

extern const struct schema settings_schema;

/* The words of a command line after the command. */
struct words {
    char **list;
    int count;
};

/* Takes the --setting flags out of `words`. What depends on the machine is filled in. NULL on failure. */
struct settings *settings_read(struct arena *arena, struct words *words, struct error *error);

/* Takes `NAME VALUE` or `NAME=VALUE` out of `words`; NULL if it is not there. */
const char *words_take_option(struct words *words, const char *name);
