/* Cuts off slow clients. libmicrohttpd's own timeout measures silence, so a slow drip would outlive it. */
#pragma once

#include "base/arena.h"

#include <microhttpd.h>

struct clients;

/* A new connection has `first_timeout` seconds to begin a request. */
struct clients *clients_new(struct arena *arena, double first_timeout);

/* For MHD_OPTION_NOTIFY_CONNECTION. */
void clients_notice(void *clients, struct MHD_Connection *connection, void **client,
                    enum MHD_ConnectionNotificationCode code);

/* The connection is shut at this time, by clock_now, unless it is set again first. */
void clients_set_cutoff(struct MHD_Connection *connection, double cutoff);

void clients_sweep(struct clients *clients);

/*
 * Discards what a client is still sending after an early reply. Closing on unread bytes would reset the
 * connection, and many clients would then report a broken pipe instead of the reply.
 */
void clients_linger(int socket);
