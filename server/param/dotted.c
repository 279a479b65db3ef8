#include "param/dotted.h"

#include <string.h>

/* `effect=tear` and `effect.mask=claw` meet as {"type": "tear", "mask": "claw"}, in either order. */
static cJSON *child_object(cJSON *parent, const char *name)
{
    cJSON *child = cJSON_GetObjectItemCaseSensitive(parent, name);
    if (cJSON_IsObject(child))
        return child;
    cJSON *type = child ? cJSON_DetachItemViaPointer(parent, child) : NULL;
    cJSON *object = cJSON_AddObjectToObject(parent, name);
    if (type)
        cJSON_AddItemToObject(object, "type", type);
    return object;
}

/* A key given twice is added twice, and the binder refuses it as it does in JSON. */
static void add_value(cJSON *parent, const char *name, cJSON *value)
{
    cJSON *earlier = cJSON_GetObjectItemCaseSensitive(parent, name);
    if (cJSON_IsObject(earlier) && cJSON_IsRaw(value)) {
        cJSON_AddItemToObject(earlier, "type", value);
    } else if (cJSON_IsObject(earlier) && cJSON_IsObject(value)) {
        while (value->child) {
            cJSON *member = cJSON_DetachItemViaPointer(value, value->child);
            cJSON_AddItemToObject(earlier, member->string, member);
        }
        cJSON_Delete(value);
    } else {
        cJSON_AddItemToObject(parent, name, value);
    }
}

static cJSON *read_value(struct arena *scratch, const char *text, struct error *error)
{
    if (strcmp(text, "null") == 0)
        return cJSON_CreateNull();
    if (*text != '{' && *text != '[')
        return cJSON_CreateRaw(text);
    const cJSON *parsed = json_parse(scratch, bytes_of_text(text), error);
    return parsed ? cJSON_Duplicate(parsed, true) : NULL;
}

static bool set_path(struct arena *scratch, cJSON *parent, const char *key, const char *text,
                     struct error *error)
{
    char *rest = arena_text(scratch, key, strlen(key));
    const char *name = strsep(&rest, ".");
    const char *pointer = json_pointer(scratch, "", name);
    for (int depth = 1; rest; depth++) {
        if (depth == JSON_MOST_DEPTH)
            return error_set(error, ERROR_MALFORMED_REQUEST, "A key nests more than %d deep.",
                             JSON_MOST_DEPTH);
        parent = child_object(parent, name);
        name = strsep(&rest, ".");
        pointer = json_pointer(scratch, pointer, name);
    }
    cJSON *value = read_value(scratch, text, error);
    if (!value) {
        error_locate(error, pointer);
        return false;
    }
    add_value(parent, name, value);
    return true;
}

bool dotted_set(cJSON *tree, const char *key, const char *value, struct error *error)
{
    struct arena *scratch = arena_new();
    bool ok = set_path(scratch, tree, key, value, error) && json_check_width(tree, error);
    arena_free(scratch);
    return ok;
}
