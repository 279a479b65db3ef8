#include "jobs/redis_link.h"

#include "base/asset.h"
#include "base/clock.h"
#include "fetch/endpoint.h"
#include "jobs/store.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PORT = 6379, CONNECT_SECONDS = 2, REPLY_SECONDS = 5, MOST_IDLE = 16, MOST_WORDS = 16 };

struct connection {
    redisContext *context;
    char script[64]; /* its SHA-1 on that server */
};

struct redis_link {
    struct endpoint endpoint;
    int port;
    pthread_mutex_t lock;
    struct connection idle[MOST_IDLE];
    int idle_count;
};

struct command {
    const char *words[MOST_WORDS];
    size_t sizes[MOST_WORDS];
    int count;
};

static void close_idle(void *link)
{
    struct redis_link *self = link;
    while (self->idle_count)
        redisFree(self->idle[--self->idle_count].context);
}

struct redis_link *redis_link_new(struct arena *arena, const char *url, struct error *error)
{
    struct redis_link *link = ARENA_NEW(arena, struct redis_link);
    struct endpoint *endpoint = &link->endpoint;
    if (!endpoint_parse(arena, url, endpoint) || strcmp(endpoint->scheme, "redis") != 0 ||
        endpoint->path[strspn(endpoint->path, "/0123456789")]) {
        error_record(
            error, ERROR_INVALID_VALUE, "",
            "FXD_STORE must be a file path or redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with any "
            "special characters in the password percent-encoded. TLS needs a local proxy.");
        return NULL;
    }
    link->port = *endpoint->port ? (int)strtol(endpoint->port, NULL, 10) : DEFAULT_PORT;
    pthread_mutex_init(&link->lock, NULL);
    arena_defer(arena, close_idle, link);
    return link;
}

static void add_word(struct command *command, struct bytes word)
{
    command->words[command->count] = word.size ? (const char *)word.data : "";
    command->sizes[command->count++] = word.size;
}

/* Gives the reply to the arena. NULL if there is none or it is an error. */
static const redisReply *checked(const struct redis_link *link, struct arena *arena,
                                 const redisContext *context, redisReply *reply, struct error *error)
{
    if (reply)
        arena_defer(arena, freeReplyObject, reply);
    if (reply && reply->type != REDIS_REPLY_ERROR)
        return reply;
    error_record(error, ERROR_STORE_UNAVAILABLE, "",
                 "The job store, Redis at %.100s:%d (FXD_STORE), cannot be used: %.300s.",
                 link->endpoint.host, link->port, reply ? reply->str : context->errstr);
    return NULL;
}

static bool greet(const struct redis_link *link, struct arena *arena, redisContext *context,
                  struct error *error)
{
    const struct endpoint *endpoint = &link->endpoint;
    const char *database = endpoint->path + (*endpoint->path == '/');
    if (context->err || redisSetTimeout(context, (struct timeval){ REPLY_SECONDS, 0 }) != REDIS_OK)
        return checked(link, arena, context, NULL, error);
    const char *user = *endpoint->user ? endpoint->user : "default";
    return (!*endpoint->password ||
            checked(link, arena, context, redisCommand(context, "AUTH %s %s", user, endpoint->password),
                    error)) &&
           (!*database || checked(link, arena, context, redisCommand(context, "SELECT %s", database), error));
}

static bool open_connection(const struct redis_link *link, struct arena *arena, struct connection *connection,
                            struct error *error)
{
    redisContext *context = connection->context = arena_require(
        redisConnectWithTimeout(link->endpoint.host, link->port, (struct timeval){ CONNECT_SECONDS, 0 }));
    const uint8_t *script = asset_find("server/jobs/store.lua")->content.data;
    const redisReply *loaded =
        greet(link, arena, context, error)
            ? checked(link, arena, context, redisCommand(context, "SCRIPT LOAD %s", script), error)
            : NULL;
    if (loaded)
        snprintf(connection->script, sizeof connection->script, "%s", loaded->str);
    return loaded;
}

static bool borrow_idle(struct redis_link *link, struct connection *connection)
{
    pthread_mutex_lock(&link->lock);
    bool found = link->idle_count > 0;
    if (found)
        *connection = link->idle[--link->idle_count];
    pthread_mutex_unlock(&link->lock);
    return found;
}

static void give_back(struct redis_link *link, const struct connection *connection, bool healthy)
{
    pthread_mutex_lock(&link->lock);
    if (healthy && link->idle_count < MOST_IDLE)
        link->idle[link->idle_count++] = *connection;
    else
        redisFree(connection->context);
    pthread_mutex_unlock(&link->lock);
}

static const redisReply *send_once(struct redis_link *link, struct arena *arena,
                                   struct connection *connection, struct command *command,
                                   struct error *error)
{
    const redisReply *reply = NULL;
    if (connection->context || open_connection(link, arena, connection, error)) {
        command->words[1] = connection->script;
        command->sizes[1] = strlen(connection->script);
        reply = checked(link, arena, connection->context,
                        redisCommandArgv(connection->context, command->count, command->words, command->sizes),
                        error);
    }
    give_back(link, connection, reply != NULL);
    return reply;
}

const redisReply *redis_link_call(struct redis_link *link, struct arena *arena, struct error *error,
                                  const char *operation, const char *types, ...)
{
    struct command command = { 0 };
    const char *const opening[] = { "EVALSHA", "", "0", arena_printf(arena, "%d", STORE_VERSION), operation };
    for (int i = 0; i < COUNT_OF(opening); i++)
        add_word(&command, bytes_of_text(opening[i]));
    va_list values;
    va_start(values, types);
    for (const char *type = types; *type; type++)
        add_word(&command, *type == 'b' ? va_arg(values, struct bytes)
                           : *type == 't'
                               ? bytes_of_text(va_arg(values, const char *))
                               : bytes_of_text(arena_printf(arena, "%.16g", va_arg(values, double))));
    va_end(values);

    /* A kept connection fails at once if the server has restarted since, so a new one is tried then. */
    double began = clock_now();
    struct connection kept = { 0 }, fresh = { 0 };
    const redisReply *reply =
        borrow_idle(link, &kept) ? send_once(link, arena, &kept, &command, error) : NULL;
    return reply || clock_now() - began > CONNECT_SECONDS ? reply
                                                          : send_once(link, arena, &fresh, &command, error);
}
