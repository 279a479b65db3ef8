#include "fetch/allowlist.h"

#include "fetch/address.h"

#include <string.h>

#define SEPARATORS ", \t\r\n"

struct prefix {
    struct url url;
    const struct prefix *next;
};

struct allowlist {
    const char *setting;
    const struct prefix *prefixes;
    bool any_public, everything;
};

/* NULL if the entry was added; otherwise what is wrong with it. The entry is never quoted: it may hold a
 * password. */
static const char *add_entry(struct arena *arena, struct allowlist *list, const char *entry,
                             struct error *error)
{
    if (strcmp(entry, "*") == 0) {
        list->any_public = true;
        return NULL;
    }
    if (strchr(entry, '*'))
        return "A `*` stands alone; it is no wildcard inside a prefix.";
    if (!strstr(entry, "://"))
        return "It lacks http:// or https://.";
    struct prefix *prefix = ARENA_NEW(arena, struct prefix);
    if (!url_parse(arena, NULL, entry, &prefix->url, error))
        return arena_printf(arena, "%s", error->detail);
    if (prefix->url.has_secrets)
        return "A prefix has no credentials and no query.";
    prefix->next = list->prefixes;
    list->prefixes = prefix;
    return NULL;
}

const struct allowlist *allowlist_parse(struct arena *arena, const char *setting, const char *entries,
                                        struct error *error)
{
    struct allowlist *list = ARENA_NEW(arena, struct allowlist);
    list->setting = setting;
    char *rest = arena_printf(arena, "%s", entries ? entries : "");
    const char *entry;
    for (int number = 1; (entry = strtok_r(rest, SEPARATORS, &rest)); number++) {
        const char *fault = add_entry(arena, list, entry, error);
        if (fault) {
            error_record(
                error, ERROR_INVALID_VALUE, "",
                "Entry %d of %s must be `*` or a URL prefix such as https://example.com/pictures/. %s",
                number, setting, fault);
            return NULL;
        }
    }
    return list;
}

const struct allowlist *allowlist_of_everything(void)
{
    static const struct allowlist list = { .everything = true };
    return &list;
}

static bool is_listed(const struct allowlist *list, const struct url *url)
{
    for (const struct prefix *prefix = list->prefixes; prefix; prefix = prefix->next)
        if (url_is_under(url, &prefix->url))
            return true;
    return list->everything;
}

/* Of the scheme, host and port in url->shown. */
static int origin_length(const struct url *url)
{
    size_t scheme = strlen(url->scheme) + strlen("://");
    return (int)(scheme + strcspn(url->shown + scheme, "/"));
}

bool allowlist_admits(const struct allowlist *list, const struct url *url, enum reach *reach,
                      struct error *error)
{
    bool listed = is_listed(list, url);
    if (reach)
        *reach = listed ? REACH_ANY : REACH_PUBLIC;
    if (listed)
        return true;
    if (list->any_public)
        return !address_host_is_private(url->host) || allowlist_refuse_private(list, url, error);
    return error_set(error, ERROR_ADDRESS_NOT_ALLOWED,
                     "%s is not allowed. Add a prefix such as %.*s/ to %s, or `*` for any public address.",
                     url->shown, origin_length(url), url->shown, list->setting);
}

bool allowlist_refuse_private(const struct allowlist *list, const struct url *url, struct error *error)
{
    return error_set(
        error, ERROR_ADDRESS_NOT_ALLOWED,
        "%s is not at a public address, so `*` does not cover it. Add a prefix such as %.*s/ to %s.",
        url->shown, origin_length(url), url->shown, list->setting);
}
