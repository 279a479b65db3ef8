#include "describe/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

cJSON *tree_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    cJSON *tree = cJSON_Parse(arena_require(length < 0 ? NULL : text));
    free(text);
    return arena_require(tree);
}

cJSON *tree_add_entry(cJSON *list, const char *name, const char *help)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "help", help ? help : "");
    cJSON_AddItemToArray(list, entry);
    return entry;
}
