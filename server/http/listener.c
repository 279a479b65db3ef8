#include "http/listener.h"

#include "base/descriptor.h"

#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

const char *listener_url(struct arena *arena, const char *address, int port)
{
    if (strcmp(address, "0.0.0.0") == 0 || strcmp(address, "::") == 0)
        address = "127.0.0.1";
    return arena_printf(arena, strchr(address, ':') ? "http://[%s]:%d" : "http://%s:%d", address, port);
}

static int listen_at(const struct addrinfo *place)
{
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) != 0 ||
         bind(listener, place->ai_addr, place->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0))
        descriptor_close(&listener);
    return listener;
}

static int port_of(int listener)
{
    /* The port lies at the same place in both families. */
    struct sockaddr_in6 bound = { 0 };
    getsockname(listener, (struct sockaddr *)&bound, &(socklen_t){ sizeof bound });
    return ntohs(bound.sin6_port);
}

int listener_open(struct arena *arena, const char *address, int port, const char **url, struct error *error)
{
    struct addrinfo *places, hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV };
    int failure = getaddrinfo(address, arena_printf(arena, "%d", port), &hints, &places);
    if (failure) {
        error_record(error, ERROR_INVALID_VALUE, "", "FXD_BIND is %.100s: %s.", address,
                     gai_strerror(failure));
        return -1;
    }
    int listener = listen_at(places);
    if (listener < 0)
        error_record(error, ERROR_INVALID_VALUE, "",
                     "Cannot listen on %.100s port %d (FXD_BIND, FXD_PORT): %m.", address, port);
    else
        *url = listener_url(arena, address, port_of(listener));
    freeaddrinfo(places);
    return listener;
}
