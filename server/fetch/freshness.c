#include "fetch/freshness.h"

#include <curl/curl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* RFC 9111 reads every larger number of seconds as this one. */
static const double MOST_SECONDS = 2147483648.0;

/* `otherwise` unless the text is a whole number, quoted or not. */
static double read_seconds(const char *text, double otherwise)
{
    text += *text == '"';
    size_t digits = strspn(text, "0123456789");
    return digits && strchr("\", \t", text[digits]) ? fmin(strtod(text, NULL), MOST_SECONDS) : otherwise;
}

/* -1 if it is missing or is no date. */
static time_t read_date(const char *text)
{
    return text ? curl_getdate(text, NULL) : -1;
}

static void read_cache_control(struct freshness *freshness, char *directives)
{
    double max_age = INFINITY, shared_max_age = INFINITY;
    bool always_ask = false;
    freshness->forbids_keeping = false;
    for (char *value; (value = strtok_r(directives, ",; \t", &directives));) {
        const char *name = strsep(&value, "=");
        double seconds = value ? read_seconds(value, 0) : 0;
        if (strcasecmp(name, "max-age") == 0)
            max_age = fmin(max_age, seconds);
        else if (strcasecmp(name, "s-maxage") == 0)
            shared_max_age = fmin(shared_max_age, seconds);
        else if (strcasecmp(name, "no-cache") == 0)
            always_ask = true;
        else if (strcasecmp(name, "no-store") == 0 || strcasecmp(name, "private") == 0)
            freshness->forbids_keeping = true;
    }
    /* The lesser, because a result's own max-age comes from this, and browsers obey that too. */
    freshness->max_age = always_ask ? 0 : fmin(max_age, shared_max_age);
    freshness->has_max_age = isfinite(freshness->max_age);
}

static void set_condition(struct freshness *freshness, const char *name, const char *value)
{
    int length = snprintf(freshness->condition, sizeof freshness->condition, "%s: %s", name, value);
    if (length >= (int)sizeof freshness->condition || strpbrk(value, "\r\n"))
        freshness->condition[0] = '\0';
}

static void read_validators(struct arena *arena, struct freshness *freshness,
                            const struct transfer_reply *reply, time_t date)
{
    const char *etag = transfer_reply_header(arena, reply, "ETag");
    const char *modified = transfer_reply_header(arena, reply, "Last-Modified");
    if (etag && *etag) {
        freshness->has_etag = true;
        set_condition(freshness, "If-None-Match", etag);
    } else if (!freshness->has_etag && read_date(modified) >= 0 && read_date(modified) < date) {
        /* A picture changed in the second that it was sent may change again under the same date. */
        set_condition(freshness, "If-Modified-Since", modified);
    }
}

double freshness_update(struct arena *arena, struct freshness *freshness, const struct transfer_reply *reply,
                        time_t now)
{
    const char *control = transfer_reply_header(arena, reply, "Cache-Control");
    const char *expires = transfer_reply_header(arena, reply, "Expires");
    const char *vary = transfer_reply_header(arena, reply, "Vary");
    const char *age = transfer_reply_header(arena, reply, "Age");
    time_t date = read_date(transfer_reply_header(arena, reply, "Date"));
    date = date < 0 ? now : date;

    if (control)
        read_cache_control(freshness, arena_printf(arena, "%s", control));
    if (expires)
        freshness->expires = read_date(expires);
    /* Any other Vary is met, since every request for a URL has the same headers. */
    if (vary && strchr(vary, '*'))
        freshness->forbids_keeping = true;
    read_validators(arena, freshness, reply, date);
    if (freshness->forbids_keeping) {
        freshness->condition[0] = '\0';
        return 0;
    }
    double lifetime = freshness->has_max_age ? freshness->max_age : difftime(freshness->expires, date);
    return fmax(0, lifetime - fmax(age ? read_seconds(age, MOST_SECONDS) : 0, difftime(now, date)));
}
