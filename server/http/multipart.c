#include "http/multipart.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_BOUNDARY = 200, LONGEST_HEADERS = 8192 };

bool multipart_is_type(const char *content_type)
{
    return content_type && strncasecmp(content_type, "multipart/", strlen("multipart/")) == 0;
}

/* The value, quoted or not, of one of the `; name=value` parameters on a header's line; NULL if it is absent.
 */
static const char *parameter(struct arena *arena, const char *header, const char *name)
{
    for (const char *at = header + strcspn(header, ";\r"); *at == ';'; at += strcspn(at, ";\r")) {
        const char *key = at + 1 + strspn(at + 1, " \t");
        size_t key_length = strcspn(key, "=; \t\r");
        at = key + key_length + strspn(key + key_length, "= \t");
        bool quoted = *at == '"';
        at += quoted;
        size_t length = strcspn(at, quoted ? "\"\r" : "; \t\r");
        if (key_length == strlen(name) && strncasecmp(key, name, key_length) == 0)
            return arena_text(arena, at, length);
        at += length;
    }
    return NULL;
}

static const uint8_t *find(struct bytes haystack, const char *needle)
{
    return haystack.size ? memmem(haystack.data, haystack.size, needle, strlen(needle)) : NULL;
}

static struct bytes from(struct bytes bytes, const uint8_t *start)
{
    return bytes_after(bytes, (size_t)(start - bytes.data));
}

/* `section` runs from just after one delimiter to just before the next. */
static bool read_part(struct arena *arena, struct bytes section, struct part *part, struct error *error)
{
    static const char blank_line[] = "\r\n\r\n", disposition[] = "\r\nContent-Disposition:";
    const uint8_t *end =
        find((struct bytes){ section.data, LESSER(section.size, (size_t)LONGEST_HEADERS) }, blank_line);
    const char *headers =
        end ? arena_text(arena, (const char *)section.data, (size_t)(end - section.data)) : "";
    const char *line = strcasestr(headers, disposition);
    part->name = line ? parameter(arena, line + strlen(disposition), "name") : NULL;
    if (!part->name)
        return error_set(error, ERROR_MALFORMED_REQUEST,
                         "A multipart part has no Content-Disposition with a name.");
    part->is_file = parameter(arena, line + strlen(disposition), "filename") != NULL;
    part->content = from(section, end + strlen(blank_line));
    return true;
}

static bool is_new_name(const struct part *parts, int count, struct error *error)
{
    for (int i = 0; i < count; i++)
        if (strcmp(parts[i].name, parts[count].name) == 0)
            return error_set(error, ERROR_MALFORMED_REQUEST,
                             "The multipart part `%.60s` is given more than once.", parts[i].name);
    return true;
}

static int refuse(const char *problem, struct error *error)
{
    error_record(error, ERROR_MALFORMED_REQUEST, "", "The multipart body %s.", problem);
    return -1;
}

int multipart_split(struct arena *arena, const char *content_type, struct bytes body,
                    struct part parts[MULTIPART_MOST_PARTS], struct error *error)
{
    const char *boundary = parameter(arena, content_type, "boundary");
    if (!boundary || !*boundary || strlen(boundary) > LONGEST_BOUNDARY)
        return refuse("has no usable boundary in its Content-Type; let the client library set that header",
                      error);
    const char *delimiter = arena_printf(arena, "\r\n--%s", boundary), *opening = delimiter + strlen("\r\n");
    const uint8_t *at = find(body, opening);
    if (!at)
        return refuse("does not hold the boundary that its Content-Type names", error);

    struct bytes rest = from(body, at + strlen(opening));
    int count = 0;
    for (; !bytes_start_with(rest, "--"); count++) {
        if (count == MULTIPART_MOST_PARTS)
            return refuse(arena_printf(arena, "has more than %d parts", MULTIPART_MOST_PARTS), error);
        if (!(at = find(rest, delimiter)))
            return refuse("ends before its closing boundary, or its lines do not end in CRLF", error);
        if (!read_part(arena, (struct bytes){ rest.data, (size_t)(at - rest.data) }, &parts[count], error) ||
            !is_new_name(parts, count, error))
            return -1;
        rest = from(rest, at + strlen(delimiter));
    }
    return count;
}
