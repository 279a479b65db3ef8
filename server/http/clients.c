#include "http/clients.h"

#include "base/clock.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

struct client {
    int socket;
    _Atomic double cutoff;
    LIST_ENTRY(client) link;
};

struct clients {
    pthread_mutex_t lock;
    LIST_HEAD(, client) all;
    double first_timeout;
};

struct clients *clients_new(struct arena *arena, double first_timeout)
{
    struct clients *clients = ARENA_NEW(arena, struct clients);
    *clients = (struct clients){ .lock = PTHREAD_MUTEX_INITIALIZER, .first_timeout = first_timeout };
    return clients;
}

void clients_notice(void *clients, struct MHD_Connection *connection, void **client,
                    enum MHD_ConnectionNotificationCode code)
{
    struct clients *self = clients;
    struct client *entry = *client;
    pthread_mutex_lock(&self->lock);
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *client = entry = arena_require(calloc(1, sizeof *entry));
        entry->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        entry->cutoff = clock_now() + self->first_timeout;
        LIST_INSERT_HEAD(&self->all, entry, link);
    } else {
        LIST_REMOVE(entry, link);
        free(entry);
    }
    pthread_mutex_unlock(&self->lock);
}

void clients_set_cutoff(struct MHD_Connection *connection, double cutoff)
{
    struct client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    client->cutoff = cutoff;
}

void clients_sweep(struct clients *clients)
{
    double now = clock_now();
    pthread_mutex_lock(&clients->lock);
    for (struct client *client = LIST_FIRST(&clients->all); client; client = LIST_NEXT(client, link))
        if (now > client->cutoff)
            shutdown(client->socket, SHUT_RDWR);
    pthread_mutex_unlock(&clients->lock);
}

void clients_linger(int socket)
{
    enum { LONGEST_SECONDS = 5, SILENCE_MILLISECONDS = 1000, DISCARD_STEP = 1 << 14 };
    char discarded[DISCARD_STEP];
    double until = clock_now() + LONGEST_SECONDS;
    shutdown(socket, SHUT_WR);
    while (clock_now() < until && poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, SILENCE_MILLISECONDS) > 0 &&
           recv(socket, discarded, sizeof discarded, 0) > 0)
        continue;
}
