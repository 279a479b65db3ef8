/* The wording of the binder's errors. */
#include "param/value.h"

#include <string.h>

enum { LONGEST_QUOTE = 60, MOST_QUOTED_ITEMS = 8 };

/* The pointer as people type it in a query: effect.curve.turns. */
static const char *field_name(struct arena *arena, const char *pointer)
{
    if (!*pointer)
        return "The request";
    char *name = arena_printf(arena, "`%s`", pointer + 1);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    return name;
}

static const char *quote(struct arena *arena, const cJSON *json)
{
    if (cJSON_IsNumber(json))
        return arena_printf(arena, "%.10g", json->valuedouble);
    if (cJSON_IsArray(json) && cJSON_GetArraySize(json) > MOST_QUOTED_ITEMS)
        return arena_printf(arena, "a list of %d items", cJSON_GetArraySize(json));
    const char *text = value_text(json);
    if (text && !*text)
        return "empty";
    const char *mark = cJSON_IsString(json) ? "\"" : "";
    text = text ? text : json_print(arena, json);
    /* What follows a URL's scheme may hold credentials, and clients log errors. */
    const char *address = strstr(text, "://");
    int length = (int)strnlen(text, address ? LESSER((size_t)(address - text) + 3, (size_t)LONGEST_QUOTE)
                                            : LONGEST_QUOTE);
    return arena_printf(arena, "%s%.*s%s%s", mark, length, text, text[length] ? "..." : "", mark);
}

static const char *hint(struct arena *arena, const char *suggested)
{
    return suggested ? arena_printf(arena, " Did you mean `%s`?", suggested) : "";
}

cJSON *value_refuse(struct binder *binder, const char *pointer, const cJSON *json, const char *expected,
                    const char *suggested)
{
    struct arena *arena = binder->arena;
    error_record(binder->error, *pointer ? ERROR_INVALID_VALUE : ERROR_MALFORMED_REQUEST, pointer,
                 "%s is %s, but must be %s.%s", field_name(arena, pointer),
                 json ? quote(arena, json) : "missing", expected, hint(arena, suggested));
    return NULL;
}

const char *value_list_names(struct arena *arena, const char *const *names, struct suggestion *suggestion)
{
    struct buffer *list = buffer_new(arena);
    for (int i = 0; names[i]; i++) {
        buffer_printf(list, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
        if (suggestion->typed)
            suggestion_offer(suggestion, names[i]);
    }
    return buffer_text(list);
}

static bool refuse_key(struct binder *binder, const char *parent, const char *key, const char *const *names,
                       const char *type)
{
    struct arena *arena = binder->arena;
    const char *pointer = json_pointer(arena, parent, key);
    struct suggestion suggestion = { .typed = key };
    const char *list = value_list_names(arena, names, &suggestion);
    if (type && !names[1])
        list = arena_printf(arena, "another type, set by %s", field_name(arena, parent));
    return error_at(binder->error, ERROR_UNKNOWN_FIELD, pointer, "%s is not a field%s.%s",
                    field_name(arena, pointer), type ? arena_printf(arena, " of the type `%s`", type) : "",
                    suggestion.best ? hint(arena, suggestion.best) : arena_printf(arena, " Use %s.", list));
}

bool value_check_keys(struct binder *binder, const char *pointer, const cJSON *object,
                      const char *const *names, const char *type)
{
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *const *name = names;
        while (*name && strcmp(*name, member->string) != 0)
            name++;
        if (!*name)
            return refuse_key(binder, pointer, member->string, names, type);
        if (cJSON_GetObjectItemCaseSensitive(object, *name) != member) {
            const char *repeated = json_pointer(binder->arena, pointer, *name);
            return error_at(binder->error, ERROR_MALFORMED_REQUEST, repeated, "%s is given more than once.",
                            field_name(binder->arena, repeated));
        }
    }
    return true;
}
