#include "fetch/url.h"

#include "base/text.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_URL = 8192 };

/* Spaces and letters outside ASCII are encoded, as a browser would. */
static const unsigned PARSE_FLAGS = CURLU_ALLOW_SPACE | CURLU_URLENCODE | CURLU_NON_SUPPORT_SCHEME;

/* NULL if the URL has no such part. */
static const char *part_of(struct arena *arena, CURLU *parsed, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    if (curl_url_get(parsed, part, &text, flags) != CURLUE_OK)
        return NULL;
    arena_defer(arena, curl_free, text);
    return text;
}

static bool take_parts(struct arena *arena, CURLU *parsed, struct url *url, struct error *error)
{
    curl_url_set(parsed, CURLUPART_FRAGMENT, NULL, 0);
    *url = (struct url){
        .whole = part_of(arena, parsed, CURLUPART_URL, CURLU_PUNYCODE),
        .scheme = part_of(arena, parsed, CURLUPART_SCHEME, 0),
        .host = part_of(arena, parsed, CURLUPART_HOST, CURLU_PUNYCODE),
        .port = part_of(arena, parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT),
        .path = part_of(arena, parsed, CURLUPART_PATH, 0),
        .has_secrets =
            part_of(arena, parsed, CURLUPART_USER, 0) || part_of(arena, parsed, CURLUPART_QUERY, 0),
    };
    if (!url->scheme || (strcmp(url->scheme, "http") != 0 && strcmp(url->scheme, "https") != 0))
        return error_set(error, ERROR_ADDRESS_NOT_ALLOWED, "Only http:// and https:// URLs are allowed.");
    if (!url->whole || !url->host || !url->port || !url->path)
        return error_set(error, ERROR_INVALID_VALUE, "The URL's host is not a valid name.");
    const char *port = part_of(arena, parsed, CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
    url->shown = arena_printf(arena, "%s://%.80s%s%s%.120s", url->scheme, url->host, port ? ":" : "",
                              port ? port : "", url->path);
    return true;
}

bool url_parse(struct arena *arena, const struct url *base, const char *text, struct url *url,
               struct error *error)
{
    if (strnlen(text, LONGEST_URL + 1) > LONGEST_URL)
        return error_set(error, ERROR_INVALID_VALUE, "The URL is longer than %d bytes.", LONGEST_URL);
    CURLU *parsed = arena_require(curl_url());
    CURLUcode code = base ? curl_url_set(parsed, CURLUPART_URL, base->whole, 0) : CURLUE_OK;
    if (code == CURLUE_OK)
        code = curl_url_set(parsed, CURLUPART_URL, text, PARSE_FLAGS);
    bool ok = code == CURLUE_OK ? take_parts(arena, parsed, url, error)
                                : error_set(error, ERROR_INVALID_VALUE, "The URL cannot be read: %s.",
                                            curl_url_strerror(code));
    curl_url_cleanup(parsed);
    return ok;
}

static bool is_escape(const char *text)
{
    return text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
}

/* The byte that a path spells at the cursor, which moves past it. */
static char take_byte(const char **cursor)
{
    const char *text = *cursor;
    *cursor += is_escape(text) ? 3 : 1;
    return is_escape(text) ? (char)strtol((char[]){ text[1], text[2], '\0' }, NULL, 16) : text[0];
}

/* What follows the prefix's segments, however either path escapes them; NULL if the path has other ones. */
static const char *after_segments(const char *path, const char *prefix)
{
    while (*prefix && strcmp(prefix, "/") != 0)
        if (!*path || (*path == '/') != (*prefix == '/') || take_byte(&path) != take_byte(&prefix))
            return NULL;
    return *path == '/' || *path == '\0' ? path : NULL;
}

/* Decodes in place until no escape is left, since a proxy and the server behind it may each decode once.
 * Returns the new length. */
static size_t decode_fully(char *path)
{
    char *end = path;
    for (const char *next = path; *next; next++) {
        *end++ = *next;
        while (end - path >= 3 && is_escape(end - 3)) {
            const char *escape = end - 3;
            end[-3] = take_byte(&escape);
            end -= 2;
        }
    }
    *end = '\0';
    return (size_t)(end - path);
}

/* The parser has resolved plain dot segments. This finds disguised ones, such as %2e%2e, ..%5c and "..;". */
static bool may_climb(const char *path)
{
    char *decoded = arena_require(strdup(path));
    bool climbs = false;
    /* Servers drop control characters, or stop at them. */
    for (size_t i = 0, length = decode_fully(decoded); i < length; i++)
        climbs |= (unsigned char)decoded[i] < ' ';
    for (char *rest = decoded, *segment; !climbs && (segment = strsep(&rest, "/\\"));)
        climbs = text_starts_with(segment, "..") && strcspn(segment, "; ?#") == strlen("..");
    free(decoded);
    return climbs;
}

bool url_is_under(const struct url *url, const struct url *prefix)
{
    if (strcmp(url->scheme, prefix->scheme) != 0 || strcasecmp(url->host, prefix->host) != 0 ||
        strcmp(url->port, prefix->port) != 0)
        return false;
    const char *rest = after_segments(url->path, prefix->path);
    return rest && (rest == url->path || !may_climb(rest));
}
