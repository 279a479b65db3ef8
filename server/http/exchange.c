#include "http/exchange.h"

#include "base/clock.h"

#include <poll.h>
#include <string.h>

const char *exchange_header(const struct exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

bool exchange_only_reads(const struct exchange *exchange)
{
    return strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0;
}

int exchange_socket(const struct exchange *exchange)
{
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static bool client_is_there(void *exchange, double progress)
{
    (void)progress;
    return poll(&(struct pollfd){ exchange_socket(exchange), POLLRDHUP, 0 }, 1, 0) <= 0;
}

struct patience exchange_patience(struct exchange *exchange)
{
    return (struct patience){ clock_now() + exchange->server->config.timeout, client_is_there, exchange };
}
