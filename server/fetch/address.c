#include "fetch/address.h"

#include "base/macros.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

struct range {
    uint8_t start[sizeof(struct in6_addr)];
    int bits;
};

/* What IANA's special-purpose registry does not call globally reachable, and more where noted. */
static const struct range closed_ipv4[] = {
    { { 0 }, 8 },                 /* this network; Linux connects 0.0.0.0 to itself */
    { { 10 }, 8 },                /* private */
    { { 100, 64 }, 10 },          /* carrier-grade NAT, and overlay networks */
    { { 127 }, 8 },               /* loopback */
    { { 168, 63, 129, 16 }, 32 }, /* looks public, but is the host of every Azure machine */
    { { 169, 254 }, 16 },         /* link-local, with the clouds' metadata services */
    { { 172, 16 }, 12 },          /* private */
    { { 192, 0, 0 }, 24 },        /* protocol assignments */
    { { 192, 0, 2 }, 24 },        /* documentation */
    { { 192, 88, 99 }, 24 },      /* 6to4 relays */
    { { 192, 168 }, 16 },         /* private */
    { { 198, 18 }, 15 },          /* benchmarking */
    { { 198, 51, 100 }, 24 },     /* documentation */
    { { 203, 0, 113 }, 24 },      /* documentation */
    { { 224 }, 3 },               /* multicast, reserved and broadcast */
};

/* Loopback, link-local, unique local and multicast addresses all lie outside it. */
static const struct range global_unicast = { { 0x20 }, 3 };

static const struct range closed_ipv6[] = {
    { { 0x20, 0x01 }, 23 },             /* protocol assignments, Teredo among them */
    { { 0x20, 0x01, 0x0d, 0xb8 }, 32 }, /* documentation */
    { { 0x3f, 0xff }, 20 },             /* documentation */
};

/* An IPv4 address follows each of these prefixes, and is where the packets end up. */
static const struct range ipv4_carriers[] = {
    { { [10] = 0xff, 0xff }, 96 },      /* mapped */
    { { 0x00, 0x64, 0xff, 0x9b }, 96 }, /* NAT64 */
    { { 0x20, 0x02 }, 16 },             /* 6to4 */
};

static bool range_holds(const struct range *range, const uint8_t *address)
{
    int whole = range->bits / 8, rest = range->bits % 8;
    return memcmp(address, range->start, (size_t)whole) == 0 &&
           (rest == 0 || (address[whole] ^ range->start[whole]) >> (8 - rest) == 0);
}

static const struct range *find_range(const struct range *ranges, int count, const uint8_t *address)
{
    for (int i = 0; i < count; i++)
        if (range_holds(&ranges[i], address))
            return &ranges[i];
    return NULL;
}

static bool ipv4_is_public(const uint8_t *address)
{
    return !find_range(closed_ipv4, COUNT_OF(closed_ipv4), address);
}

static bool ipv6_is_public(const uint8_t *address)
{
    const struct range *carrier = find_range(ipv4_carriers, COUNT_OF(ipv4_carriers), address);
    if (carrier)
        return ipv4_is_public(address + carrier->bits / 8);
    return range_holds(&global_unicast, address) && !find_range(closed_ipv6, COUNT_OF(closed_ipv6), address);
}

bool address_is_public(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ipv4_is_public((const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr);
    return address->sa_family == AF_INET6 &&
           ipv6_is_public(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
}

bool address_host_is_private(const char *host)
{
    uint8_t address[sizeof(struct in6_addr)];
    if (host[0] != '[')
        return inet_pton(AF_INET, host, address) == 1 && !ipv4_is_public(address);
    char bare[INET6_ADDRSTRLEN];
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(host + 1, "]"), host + 1);
    return inet_pton(AF_INET6, bare, address) != 1 || !ipv6_is_public(address);
}
