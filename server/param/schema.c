#include "param/schema.h"

#include <string.h>

static int row_count(const struct schema *schema)
{
    return schema ? row_count(schema->base) + schema->param_count : 0;
}

const struct param *schema_row(const struct schema *schema, int index)
{
    int inherited = row_count(schema->base);
    if (schema->base && index < inherited)
        return schema_row(schema->base, index);
    return index - inherited < schema->param_count ? &schema->params[index - inherited] : NULL;
}

int param_component_count(enum param_kind kind)
{
    switch (kind) {
    case PARAM_FLOAT:
        return 1;
    case PARAM_XY:
    case PARAM_SPAN:
    case PARAM_PAIR:
        return 2;
    case PARAM_XYZ:
        return 3;
    default:
        return 0;
    }
}

bool schema_row_takes_keyframes(const struct schema *schema, const struct param *row)
{
    bool keyframed = schema->keyframed || (schema->base && schema->base->keyframed);
    const struct param *value = row->kind == PARAM_LIST ? row->element : row;
    return keyframed && !row->fixed && param_component_count(value->kind) > 0;
}

const struct choice *choice_named(const struct choice *choices, const char *name)
{
    for (const struct choice *choice = choices; choice && choice->name; choice++)
        if (strcmp(choice->name, name) == 0)
            return choice;
    return NULL;
}

const struct choice *choice_valued(const struct choice *choices, int value)
{
    for (const struct choice *choice = choices; choice && choice->name; choice++)
        if (choice->value == value)
            return choice;
    return NULL;
}
