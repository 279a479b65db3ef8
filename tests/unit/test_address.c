/* The address policy as pure functions: nothing here opens a socket. */
#include "arena_fixture.h"
#include "fetch/address.h"
#include "fetch/allowlist.h"

#include <arpa/inet.h>
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define SETTING "FXD_ALLOWED_SOURCES"

static bool is_public(const char *text)
{
    struct sockaddr_in ipv4 = { .sin_family = AF_INET };
    struct sockaddr_in6 ipv6 = { .sin6_family = AF_INET6 };
    if (inet_pton(AF_INET, text, &ipv4.sin_addr) == 1)
        return address_is_public((const struct sockaddr *)&ipv4);
    assert_int_equal(inet_pton(AF_INET6, text, &ipv6.sin6_addr), 1);
    return address_is_public((const struct sockaddr *)&ipv6);
}

static void expect_public(const char *text, bool expected)
{
    if (is_public(text) != expected)
        fail_msg("%s should be %s", text, expected ? "public" : "closed");
}

/* The address in its own family and in each IPv6 wrapping. */
static void expect_ipv4(struct arena *arena, uint32_t number, bool expected)
{
    const char *text =
        arena_printf(arena, "%u.%u.%u.%u", number >> 24, number >> 16 & 255, number >> 8 & 255, number & 255);
    expect_public(text, expected);
    expect_public(arena_printf(arena, "::ffff:%s", text), expected);
    expect_public(arena_printf(arena, "64:ff9b::%s", text), expected);
    expect_public(arena_printf(arena, "2002:%x:%x::1", number >> 16, number & 0xffff), expected);
}

static void ipv4_ranges_end_where_they_should(void **state)
{
    static const char *const closed[][2] = {
        { "0.0.0.0", "0.255.255.255" },       { "10.0.0.0", "10.255.255.255" },
        { "100.64.0.0", "100.127.255.255" },  { "127.0.0.0", "127.255.255.255" },
        { "168.63.129.16", "168.63.129.16" }, { "169.254.0.0", "169.254.255.255" },
        { "172.16.0.0", "172.31.255.255" },   { "192.0.0.0", "192.0.0.255" },
        { "192.0.2.0", "192.0.2.255" },       { "192.88.99.0", "192.88.99.255" },
        { "192.168.0.0", "192.168.255.255" }, { "198.18.0.0", "198.19.255.255" },
        { "198.51.100.0", "198.51.100.255" }, { "203.0.113.0", "203.0.113.255" },
        { "224.0.0.0", "255.255.255.255" },
    };
    for (int i = 0; i < COUNT_OF(closed); i++) {
        uint32_t first = ntohl(inet_addr(closed[i][0])), last = ntohl(inet_addr(closed[i][1]));
        expect_ipv4(*state, first, false);
        expect_ipv4(*state, last, false);
        if (first > 0)
            expect_ipv4(*state, first - 1, true);
        if (last < UINT32_MAX)
            expect_ipv4(*state, last + 1, true);
    }
}

static void only_global_ipv6_is_public(void **state)
{
    (void)state;
    static const char *const closed[] = {
        "::",      "::1",     "::8.8.8.8",     "::ffff:0:8.8.8.8", "64:ff9b:1::1",
        "100::1",  "2001::1", "2001:1ff::1",   "2001:db8::1",      "3fff:fff::1",
        "5f00::1", "fc00::1", "fd00:ec2::254", "fe80::1",          "fec0::1",
        "ff02::1"
    };
    static const char *const open[] = { "2001:200::1", "2001:db9::1", "2606:4700::1111", "2a00:1450::1" };
    for (int i = 0; i < COUNT_OF(closed); i++)
        expect_public(closed[i], false);
    for (int i = 0; i < COUNT_OF(open); i++)
        expect_public(open[i], true);
    assert_false(address_is_public(&(struct sockaddr){ .sa_family = AF_UNIX }));
}

enum verdict { PUBLIC_ONLY = REACH_PUBLIC, LISTED = REACH_ANY, REFUSED, UNREADABLE };

struct trial {
    const char *url;
    enum verdict verdict;
};

static enum verdict judge(struct arena *arena, const char *entries, const char *text, struct error *error)
{
    const struct allowlist *list = allowlist_parse(arena, SETTING, entries, error);
    if (!list)
        fail_msg("%s: %s", entries, error->detail);
    struct url url;
    enum reach reach;
    if (url_parse(arena, NULL, text, &url, error) && allowlist_admits(list, &url, &reach, error))
        return (enum verdict)reach;
    return error->code == ERROR_ADDRESS_NOT_ALLOWED ? REFUSED : UNREADABLE;
}

static void expect_verdicts(struct arena *arena, const char *entries, const struct trial *trials, int count)
{
    for (int i = 0; i < count; i++) {
        struct error error = { 0 };
        enum verdict verdict = judge(arena, entries, trials[i].url, &error);
        if (verdict != trials[i].verdict)
            fail_msg("%s under %s: verdict %d, not %d. %s", trials[i].url, entries, verdict,
                     trials[i].verdict, error.detail);
    }
}

static void nothing_is_allowed_by_default(void **state)
{
    static const char *const empty[] = { NULL, "", " , " };
    for (int i = 0; i < COUNT_OF(empty); i++) {
        struct error error;
        assert_int_equal(
            judge(*state, empty[i], "https://me:secret@a.example:8443/x.png?key=secret#secret", &error),
            REFUSED);
        assert_string_equal(error.detail,
                            "https://a.example:8443/x.png is not allowed. Add a prefix such as "
                            "https://a.example:8443/ to " SETTING ", or `*` for any public address.");
    }
}

static void a_prefix_fixes_scheme_host_and_port(void **state)
{
    static const struct trial trials[] = {
        { "https://a.example", LISTED },
        { "HTTPS://A.Example:443/x.png?y=1#z", LISTED },
        { "https://me:secret@a.example/x.png", LISTED },
        { "https://a.example/%2e%2e/x.png", LISTED },
        { "http://b.example:8080/x.png", LISTED },
        { "http://[fd00:0::1]/x.png", LISTED },
        { "https://xn--bcher-kva.example/x.png", LISTED },
        { "https://bücher.example/x.png", LISTED },
        { "http://a.example/", REFUSED },
        { "http://a.example:443/", REFUSED },
        { "https://a.example:444/", REFUSED },
        { "http://b.example/", REFUSED },
        { "http://b.example:808/", REFUSED },
        { "https://a.example.other.example/", REFUSED },
        { "https://www.a.example/", REFUSED },
        { "https://a.example@other.example/", REFUSED },
        { "https://a.example:443@other.example/", REFUSED },
        { "https://a.example\\@other.example/", REFUSED },
        { "https://other.example#@a.example/", REFUSED },
        { "https://other.example?@a.example/", REFUSED },
        { "https://other.example/https://a.example/", REFUSED },
        { "ftp://a.example/", REFUSED },
        { "file:///x.png", REFUSED },
        { "https://a.example/x\r\nHost: other.example", UNREADABLE },
        { "https://a.example:99999/", UNREADABLE },
        { "https://", UNREADABLE },
        { "a.example/x.png", UNREADABLE },
    };
    expect_verdicts(*state,
                    "https://a.example, HTTP://B.example:8080/,http://[fd00::1]\nhttps://bücher.example,",
                    trials, COUNT_OF(trials));
}

static void a_prefix_matches_whole_segments(void **state)
{
    static const struct trial trials[] = {
        { "http://a.example/my/pics", LISTED },
        { "http://a.example/my/pics/x.png", LISTED },
        { "http://a.example/my/%70ics/x.png", LISTED },
        { "http://a.example/my/pics/a/../x.png", LISTED },
        { "http://a.example/my/pics/a%2Fb/100%.png", LISTED },
        { "http://a.example/my/pics/..x/wait...png/a .. b.png?up=../..", LISTED },
        { "http://a.example/my/pics-private/x.png", REFUSED },
        { "http://a.example/my/pic", REFUSED },
        { "http://a.example/my/PICS/x.png", REFUSED },
        { "http://a.example/my%2Fpics/x.png", REFUSED },
        { "http://a.example/my/pics%2Fx.png", REFUSED },
        { "http://a.example//my/pics/x.png", REFUSED },
        { "http://a.example/?/my/pics/", REFUSED },
    };
    expect_verdicts(*state, "http://a.example/my/pics", trials, COUNT_OF(trials));
    expect_verdicts(*state, "http://a.example/my/pics/", trials, COUNT_OF(trials));
}

static void no_spelling_of_dots_leaves_a_prefix(void **state)
{
    static const char *const climbs[] = { "../x",
                                          "a/../../x",
                                          "..",
                                          "%2e%2e/x",
                                          "%2E./x",
                                          ".%2e",
                                          "..%2fx",
                                          "a%2f..%2F..%2fx",
                                          "..\\x",
                                          "a\\..\\..\\x",
                                          "..%5cx",
                                          "..;/x",
                                          "..;a=b/x",
                                          "%252e%252e/x",
                                          "%25%32%65%25%32%65/x",
                                          "..%00/x",
                                          "..%20/x",
                                          "..%3f",
                                          ".%09./x",
                                          "a%00/%2e%2e/%2e%2e/x" };
    for (int i = 0; i < COUNT_OF(climbs); i++)
        expect_verdicts(
            *state, "http://a.example/pics/",
            &(struct trial){ arena_printf(*state, "http://a.example/pics/%s", climbs[i]), REFUSED }, 1);
}

static void a_star_covers_public_addresses_only(void **state)
{
    static const struct trial trials[] = {
        { "https://any.example:8443/x.png", PUBLIC_ONLY },
        { "http://8.8.8.8/", PUBLIC_ONLY },
        { "http://[2606:4700::1111]/", PUBLIC_ONLY },
        { "http://10.0.0.5/pics/x.png", LISTED },
        { "http://store/pics/x.png", LISTED },
        { "http://store/admin", PUBLIC_ONLY },
        { "http://10.0.0.5/admin", REFUSED },
        { "http://127.1/", REFUSED },
        { "http://2130706433/", REFUSED },
        { "http://0x7f.0.0.01/", REFUSED },
        { "http://0/", REFUSED },
        { "http://[::1]/", REFUSED },
        { "http://[::ffff:10.0.0.1]/", REFUSED },
        { "http://[fe80::1%25eth0]/", REFUSED },
        { "gopher://any.example/", REFUSED },
    };
    expect_verdicts(*state, "*,http://10.0.0.5/pics/,http://store/pics/", trials, COUNT_OF(trials));
}

static void a_bad_entry_is_named_but_not_quoted(void **state)
{
    static const char *const bad[][2] = {
        { "a.example", "lacks http://" },
        { "ftp://a.example/", "Only http://" },
        { "https://*.a.example", "wildcard" },
        { "https://a.example/*", "wildcard" },
        { "https://me:secret@a.example/", "credentials" },
        { "https://a.example/?secret", "query" },
        { "https://me:secret/@a.example", "cannot be read" },
    };
    for (int i = 0; i < COUNT_OF(bad); i++) {
        struct error error;
        assert_null(allowlist_parse(*state, SETTING, arena_printf(*state, "*,%s", bad[i][0]), &error));
        if (!strstr(error.detail, "Entry 2 of " SETTING) || !strstr(error.detail, bad[i][1]) ||
            strstr(error.detail, "secret"))
            fail_msg("%s: %s", bad[i][0], error.detail);
    }
}

static void urls_resolve_as_in_a_browser(void **state)
{
    static const char *const cases[][2] = {
        { "c.png", "https://me:pw@a.example/a/c.png" },
        { "../c.png#top", "https://me:pw@a.example/c.png" },
        { "?size=2", "https://me:pw@a.example/a/b.png?size=2" },
        { "/my café.png", "https://me:pw@a.example/my%20caf%c3%a9.png" },
        { "//b.example/c.png", "https://b.example/c.png" },
        { "http://b.example/my café.png", "http://b.example/my%20caf%c3%a9.png" },
        { "http://b.example/a%2Fb+c=d.png?sig=a%2Bb=&x=1+2",
          "http://b.example/a%2Fb+c=d.png?sig=a%2Bb=&x=1+2" },
    };
    struct url base, url;
    struct error error;
    assert_true(url_parse(*state, NULL, "https://me:pw@a.example/a/b.png?key=1", &base, &error));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(url_parse(*state, &base, cases[i][0], &url, &error));
        assert_string_equal(url.whole, cases[i][1]);
    }
    assert_false(url_parse(*state, NULL, arena_printf(*state, "http://a.example/%09000d", 0), &url, &error));
    assert_non_null(strstr(error.detail, "longer than 8192"));
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ipv4_ranges_end_where_they_should),
        cmocka_unit_test(only_global_ipv6_is_public),
        cmocka_unit_test(nothing_is_allowed_by_default),
        cmocka_unit_test(a_prefix_fixes_scheme_host_and_port),
        cmocka_unit_test(a_prefix_matches_whole_segments),
        cmocka_unit_test(no_spelling_of_dots_leaves_a_prefix),
        cmocka_unit_test(a_star_covers_public_addresses_only),
        cmocka_unit_test(a_bad_entry_is_named_but_not_quoted),
        cmocka_unit_test(urls_resolve_as_in_a_browser),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
