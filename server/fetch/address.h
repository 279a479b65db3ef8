/* Which IP addresses belong to the public internet. Pure: nothing here touches the network. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* False for every family but IPv4 and IPv6. */
bool address_is_public(const struct sockaddr *address);

/* Whether a URL's host, such as "10.0.0.1" or "[::1]", spells an address that is not public. False for a
 * name. */
bool address_host_is_private(const char *host);
