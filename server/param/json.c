#include "param/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static size_t skip_spacing(struct bytes text, size_t at)
{
    while (at < text.size && isspace(text.data[at]))
        at++;
    return at;
}

static size_t content_start(struct bytes text)
{
    return skip_spacing(text, bytes_start_with(text, BYTE_ORDER_MARK) ? sizeof BYTE_ORDER_MARK - 1 : 0);
}

static bool is_utf16(struct bytes text)
{
    return bytes_start_with(text, "\xff\xfe") || bytes_start_with(text, "\xfe\xff");
}

bool json_looks_likely(struct bytes text)
{
    size_t at = content_start(text);
    return is_utf16(text) || (at < text.size && (text.data[at] == '{' || text.data[at] == '['));
}

static bool fault_at(struct bytes text, size_t at, const char *problem, struct error *error)
{
    enum { QUOTED_BYTES = 24 };
    size_t line = 1, line_start = 0;
    for (const uint8_t *end; (end = memchr(text.data + line_start, '\n', at - line_start)); line++)
        line_start = (size_t)(end - text.data) + 1;
    int quoted = 0;
    while (quoted < QUOTED_BYTES && at + quoted < text.size && text.data[at + quoted] >= ' ')
        quoted++;
    return error_set(error, ERROR_MALFORMED_REQUEST, "The JSON %s at line %zu, column %zu, near `%.*s`.",
                     problem, line, at - line_start + 1, quoted, (const char *)text.data + at);
}

/* Where `sought` next stands without a backslash that escapes it; the text's size if it does not. */
static size_t find_unescaped(struct bytes text, size_t from, const char *sought)
{
    for (const uint8_t *found;
         (found = memmem(text.data + from, text.size - from, sought, strlen(sought)));) {
        size_t at = (size_t)(found - text.data), backslashes = 0;
        while (backslashes < at && text.data[at - backslashes - 1] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at;
        from = at + 1;
    }
    return text.size;
}

/* cJSON would cut a string short there. */
static bool check_no_nul(struct bytes text, struct error *error)
{
    struct bytes before_nul = { text.data, strnlen((const char *)text.data, text.size) };
    size_t at = find_unescaped(before_nul, 0, "\\u0000");
    return at == text.size || fault_at(text, at, "has a NUL character", error);
}

static bool allow_values(int count, struct error *error)
{
    return count <= JSON_MOST_VALUES ||
           error_set(error, ERROR_MALFORMED_REQUEST, "The JSON has more than %d values.", JSON_MOST_VALUES);
}

/* Runs before cJSON, which would spend 40 times a wide document's size. */
static bool check_shape(struct bytes text, struct error *error)
{
    int depth = 0, values = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t symbol = text.data[at];
        if (symbol == '"')
            at = find_unescaped(text, at + 1, "\"");
        bool opens = symbol == '{' || symbol == '[';
        depth += opens - (symbol == '}' || symbol == ']');
        values += opens || symbol == ',';
        if (depth > JSON_MOST_DEPTH)
            return error_set(error, ERROR_MALFORMED_REQUEST, "The JSON nests more than %d deep.",
                             JSON_MOST_DEPTH);
        if (!allow_values(values, error))
            return false;
        if (depth < 0)
            return fault_at(text, at, "closes a bracket that is not open", error);
    }
    return depth == 0 || error_set(error, ERROR_MALFORMED_REQUEST,
                                   "The JSON ends early: a closing quote, } or ] is missing.");
}

cJSON *json_parse(struct arena *arena, struct bytes text, struct error *error)
{
    size_t start = content_start(text);
    if (is_utf16(text) || start == text.size) {
        error_record(error, ERROR_MALFORMED_REQUEST, "", "The JSON is %s.",
                     start == text.size ? "empty" : "UTF-16; save it as UTF-8");
        return NULL;
    }
    if (!check_shape(text, error) || !check_no_nul(text, error))
        return NULL;
    const char *begin = (const char *)text.data, *end = begin;
    cJSON *json = json_own(arena, cJSON_ParseWithLengthOpts(begin + start, text.size - start, &end, false));
    size_t stop = json ? skip_spacing(text, (size_t)(end - begin)) : (size_t)(end - begin);
    if (json && stop == text.size)
        return json;
    fault_at(text, stop, json ? "goes on after its end" : "is not valid", error);
    return NULL;
}

cJSON *json_parse_resolved(struct arena *arena, struct bytes text, struct error *error)
{
    cJSON *json = json_own(arena, cJSON_ParseWithLength((const char *)text.data, text.size));
    if (!json)
        error_record(error, ERROR_RENDER_FAILED, "", "The stored request is damaged.");
    return json;
}

int json_count_values(const cJSON *json)
{
    int count = 0;
    for (const cJSON *member = json->child; member; member = member->next)
        count += 1 + json_count_values(member);
    return count;
}

bool json_check_width(const cJSON *json, struct error *error)
{
    return allow_values(json_count_values(json), error);
}

static void delete_tree(void *json)
{
    cJSON_Delete(json);
}

cJSON *json_own(struct arena *arena, cJSON *json)
{
    arena_defer(arena, delete_tree, json);
    return json;
}

const char *json_print(struct arena *arena, const cJSON *json)
{
    char *text = arena_require(cJSON_PrintUnformatted(json));
    arena_defer(arena, free, text);
    return text;
}

const char *json_pointer(struct arena *arena, const char *parent, const char *key)
{
    enum { LONGEST_KEY = 64 };
    char escaped[2 * LONGEST_KEY + 1] = "";
    for (int i = 0, out = 0; key[i] && i < LONGEST_KEY; i++) {
        bool special = key[i] == '~' || key[i] == '/';
        escaped[out++] = special ? '~' : key[i];
        if (special)
            escaped[out++] = key[i] == '~' ? '0' : '1';
    }
    return arena_printf(arena, "%s/%s", parent, escaped);
}

cJSON *json_of_error(const struct error *error)
{
    const struct error_kind *kind = error_kind(error->code);
    cJSON *problem = cJSON_CreateObject();
    cJSON_AddNumberToObject(problem, "status", kind->status);
    cJSON_AddStringToObject(problem, "title", kind->title);
    cJSON_AddStringToObject(problem, "detail", error->detail);
    cJSON_AddStringToObject(problem, "code", kind->name);
    if (*error->pointer)
        cJSON_AddStringToObject(problem, "pointer", error->pointer);
    return problem;
}

const char *json_text_in(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}
