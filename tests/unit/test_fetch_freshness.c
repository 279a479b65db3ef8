#include "fetch/freshness.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* A moment, as Unix time, and the same day's dates up to their minutes. */
enum { NOW = 1700000000 };
#define AT(minutes_and_seconds) "Tue, 14 Nov 2023 22:" minutes_and_seconds " GMT"
#define DATE_NOW AT("13:20")

/* `lines` are headers, each ending in a newline. */
static int update(struct freshness *freshness, const char *lines)
{
    struct arena *arena = arena_new();
    struct transfer_reply reply = { 0 };
    const struct transfer_header **end = &reply.headers;
    for (char *rest = arena_printf(arena, "%s", lines), *line; (line = strtok_r(rest, "\n", &rest));) {
        struct transfer_header *header = ARENA_NEW(arena, struct transfer_header);
        header->name = strsep(&line, ":");
        header->value = line + 1;
        *end = header;
        end = &header->next;
    }
    double seconds = freshness_update(arena, freshness, &reply, NOW);
    arena_free(arena);
    return (int)LESSER(seconds, INT32_MAX);
}

static void headers_set_the_lifetime(void **state)
{
    (void)state;
    static const struct {
        const char *lines;
        int seconds;
    } cases[] = {
        { "", 0 },
        { "Last-Modified: Mon, 01 Jan 2001 00:00:00 GMT", 0 },
        { "Cache-Control: public", 0 },
        { "Cache-Control: public, max-age=60, must-revalidate", 60 },
        { "cache-control: MAX-AGE=\"60\"", 60 },
        { "Cache-Control: max-age=60\nCache-Control: max-age=30", 30 },
        { "Cache-Control: max-age=60, s-maxage=10", 10 },
        { "Cache-Control: max-age=10, s-maxage=60", 10 },
        { "Cache-Control: s-maxage=60", 60 },
        { "Cache-Control: max-age=99999999999999999999999", INT32_MAX },
        { "Cache-Control: max-age=-60", 0 },
        { "Cache-Control: max-age=1e9", 0 },
        { "Cache-Control: max-age", 0 },
        { "Cache-Control: x-max-age=60", 0 },
        { "Cache-Control: max-age=60, no-cache", 0 },
        { "Cache-Control: max-age=60\nCache-Control: no-store", 0 },
        { "Cache-Control: private, max-age=60", 0 },
        { "Cache-Control: max-age=60\nVary: *", 0 },
        { "Cache-Control: max-age=60\nVary: Accept", 60 },
        { "Cache-Control: max-age=60\nAge: 45", 15 },
        { "Cache-Control: max-age=60\nAge: 90", 0 },
        { "Cache-Control: max-age=60\nAge: soon", 0 },
        { "Cache-Control: max-age=60\nAge: 5\nDate: " AT("13:00"), 40 },
        { "Cache-Control: max-age=60\nExpires: 0", 60 },
        { "Cache-Control: max-age=0\nExpires: " AT("14:20"), 0 },
        { "Expires: " AT("14:20"), 60 },
        { "Expires: " AT("14:20") "\nAge: 20\nDate: " DATE_NOW, 40 },
        { "Expires: " AT("31:00") "\nDate: " AT("30:00"), 60 },
        { "Expires: " AT("12:00"), 0 },
        { "Expires: 0", 0 },
        { "Expires: -1", 0 },
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int seconds = update(&(struct freshness){ 0 }, cases[i].lines);
        if (seconds != cases[i].seconds)
            fail_msg("%d s, not %d, for\n%s", seconds, cases[i].seconds, cases[i].lines);
    }
}

static void validators_make_the_condition(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "ETag: W/\"a\"", "If-None-Match: W/\"a\"" },
        { "Last-Modified: " AT("00:00") "\nETag: \"a\"", "If-None-Match: \"a\"" },
        { "Last-Modified: " AT("13:19") "\nDate: " DATE_NOW, "If-Modified-Since: " AT("13:19") },
        { "Last-Modified: " DATE_NOW "\nDate: " DATE_NOW, "" },
        { "Last-Modified: lately", "" },
        { "ETag: \"a\"\nCache-Control: no-cache", "If-None-Match: \"a\"" },
        { "ETag: \"a\"\nCache-Control: no-store", "" },
        { "ETag: \"a\rHost: b\"", "" },
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct freshness freshness = { 0 };
        update(&freshness, cases[i][0]);
        assert_string_equal(freshness.condition, cases[i][1]);
    }
}

static void a_confirmation_keeps_what_it_does_not_repeat(void **state)
{
    (void)state;
    struct freshness freshness = { 0 };
    assert_int_equal(update(&freshness, "Cache-Control: max-age=60\nAge: 50\nETag: \"a\""), 10);
    assert_int_equal(update(&freshness, "Last-Modified: " AT("00:00")), 60);
    assert_string_equal(freshness.condition, "If-None-Match: \"a\"");
    assert_int_equal(update(&freshness, "Cache-Control: max-age=5"), 5);
    assert_int_equal(update(&freshness, "Cache-Control: public"), 0);

    freshness = (struct freshness){ 0 };
    assert_int_equal(update(&freshness, "Expires: " AT("13:00") "\nDate: " AT("12:00")), 0);
    assert_int_equal(update(&freshness, "Date: " DATE_NOW), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_set_the_lifetime),
        cmocka_unit_test(validators_make_the_condition),
        cmocka_unit_test(a_confirmation_keeps_what_it_does_not_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
