#include "describe/json_schema.h"

#include "describe/wording.h"
#include "param/color.h"
#include "render/request.h"

#include <ctype.h>
#include <string.h>

#define REFERENCE "{\"$ref\": \"#/components/schemas/%s\"}"
#define BOUNDS "\"minimum\": %.15g, \"maximum\": %.15g"

static const char *component_name(struct arena *arena, const struct schema *schema)
{
    return arena_printf(arena, "%c%s", toupper(schema->name[0]), schema->name + 1);
}

static cJSON *names_form(const struct choice *choices)
{
    cJSON *form = tree_printf("{\"type\": \"string\"}");
    cJSON *names = cJSON_AddArrayToObject(form, "enum");
    for (; choices->name; choices++)
        cJSON_AddItemToArray(names, cJSON_CreateString(choices->name));
    return form;
}

static cJSON *number_form(const struct param *row)
{
    return tree_printf("{\"type\": \"%s\", " BOUNDS "}", row->kind == PARAM_INT ? "integer" : "number",
                       row->least, row->most);
}

static cJSON *array_form(cJSON *items, double least, double most)
{
    cJSON *form = tree_printf("{\"type\": \"array\", \"minItems\": %.0f, \"maxItems\": %.0f}", least, most);
    cJSON_AddItemToObject(form, "items", items);
    return form;
}

/* One schema for a list of alternatives, which it takes over. */
static cJSON *any_of(cJSON *forms)
{
    if (cJSON_GetArraySize(forms) == 1) {
        cJSON *only = cJSON_DetachItemFromArray(forms, 0);
        cJSON_Delete(forms);
        return only;
    }
    cJSON *either = cJSON_CreateObject();
    cJSON_AddItemToObject(either, "anyOf", forms);
    return either;
}

static cJSON *forms_of(struct arena *arena, const struct param *row, bool keyframed);

static cJSON *keyframes_form(struct arena *arena, const struct param *row)
{
    cJSON *key = tree_printf("{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2, "
                             "\"prefixItems\": [{\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}]}");
    cJSON_AddItemToArray(cJSON_GetObjectItem(key, "prefixItems"), any_of(forms_of(arena, row, false)));
    cJSON *form = tree_printf("{\"title\": \"Keyframes\", \"type\": \"object\", \"required\": [\"keys\"], "
                              "\"additionalProperties\": false, \"properties\": {\"easing\": " REFERENCE "}}",
                              "Easing");
    cJSON_AddItemToObject(cJSON_GetObjectItem(form, "properties"), "keys",
                          array_form(key, 1, KEYFRAMES_MOST_KEYS));
    return form;
}

static void add_numeric_forms(cJSON *forms, const struct param *row)
{
    int components = param_component_count(row->kind);
    if (row->kind != PARAM_XY && row->kind != PARAM_XYZ)
        cJSON_AddItemToArray(forms, number_form(row));
    if (components > 1)
        cJSON_AddItemToArray(forms, array_form(number_form(row), 2, components));
}

static void add_named_forms(struct arena *arena, cJSON *forms, const struct param *row)
{
    if (row->choices || row->variants)
        cJSON_AddItemToArray(forms, names_form(wording_options(arena, row)));
    if (row->kind == PARAM_COLOR || row->kind == PARAM_BACKDROP)
        cJSON_AddItemToArray(forms, tree_printf(REFERENCE, "Color"));
    if (row->kind == PARAM_PICTURE || row->kind == PARAM_BACKDROP)
        cJSON_AddItemToArray(forms, tree_printf(REFERENCE, "Picture"));
    for (int i = 0; row->variants && row->variants[i]; i++)
        cJSON_AddItemToArray(forms, tree_printf(REFERENCE, component_name(arena, row->variants[i])));
}

/* A list with one schema for each way to write the row's value. */
static cJSON *forms_of(struct arena *arena, const struct param *row, bool keyframed)
{
    cJSON *forms = cJSON_CreateArray();
    bool blends = param_component_count(row->kind) > 0;
    if (blends || row->kind == PARAM_INT || row->kind == PARAM_DOUBLE)
        add_numeric_forms(forms, row);
    else if (row->kind == PARAM_BOOL)
        cJSON_AddItemToArray(forms, tree_printf("{\"type\": \"boolean\"}"));
    else if (row->kind == PARAM_TEXT)
        cJSON_AddItemToArray(forms,
                             tree_printf("{\"type\": \"string\", \"minLength\": %.0f, \"maxLength\": %.0f}",
                                         row->least, row->most));
    else if (row->kind == PARAM_LIST)
        cJSON_AddItemToArray(
            forms, array_form(any_of(forms_of(arena, row->element, keyframed)), row->least, row->most));
    else if (row->kind == PARAM_OBJECT)
        cJSON_AddItemToArray(forms, tree_printf(REFERENCE, component_name(arena, row->schema)));
    else
        add_named_forms(arena, forms, row);
    if (blends && keyframed)
        cJSON_AddItemToArray(forms, keyframes_form(arena, row));
    return forms;
}

/* Like any_of, with null as one more alternative. */
static cJSON *any_of_or_null(cJSON *forms)
{
    cJSON *first = forms->child;
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(first, "type"));
    if (first->next || !type) {
        cJSON_AddItemToArray(forms, tree_printf("{\"type\": \"null\"}"));
        return any_of(forms);
    }
    cJSON_ReplaceItemInObject(first, "type", tree_printf("[\"%s\", \"null\"]", type));
    if (cJSON_HasObjectItem(first, "enum"))
        cJSON_AddItemToArray(cJSON_GetObjectItem(first, "enum"), cJSON_CreateNull());
    return any_of(forms);
}

/* What an interface needs to pick a control, which the alternatives above only imply. */
static cJSON *control_of(struct arena *arena, const struct param *row, bool keyframed)
{
    static const char *const kinds[] = {
        [PARAM_BOOL] = "boolean",      [PARAM_INT] = "integer",   [PARAM_FLOAT] = "number",
        [PARAM_DOUBLE] = "number",     [PARAM_CHOICE] = "choice", [PARAM_TEXT] = "text",
        [PARAM_COLOR] = "color",       [PARAM_XY] = "xy",         [PARAM_XYZ] = "xyz",
        [PARAM_SPAN] = "span",         [PARAM_PAIR] = "pair",     [PARAM_PICTURE] = "picture",
        [PARAM_BACKDROP] = "backdrop", [PARAM_LIST] = "list",     [PARAM_VARIANT] = "variant",
        [PARAM_OBJECT] = "object",
    };
    cJSON *control = tree_printf("{\"kind\": \"%s\"}", kinds[row->kind]);
    if (row->common)
        cJSON_AddTrueToObject(control, "common");
    if (keyframed && !row->element)
        cJSON_AddTrueToObject(control, "keyframes");
    if (row->least < row->most)
        cJSON_AddItemToObject(control, "range", tree_printf("[%.15g, %.15g]", row->least, row->most));
    if (row->schema)
        cJSON_AddStringToObject(control, "schema", component_name(arena, row->schema));
    if (row->element)
        cJSON_AddItemToObject(control, "element", control_of(arena, row->element, keyframed));
    const struct choice *options = wording_options(arena, row);
    cJSON *list = options->name ? cJSON_AddArrayToObject(control, "options") : NULL;
    for (int i = 0; options[i].name; i++) {
        cJSON *option = tree_add_entry(list, options[i].name, options[i].help);
        if (row->variants)
            cJSON_AddStringToObject(option, "schema", component_name(arena, row->variants[i]));
    }
    return control;
}

static cJSON *property_of(struct arena *arena, const struct schema *schema, const struct param *row)
{
    bool keyframed = schema_row_takes_keyframes(schema, row);
    cJSON *forms = forms_of(arena, row, keyframed);
    cJSON *property = row->required ? any_of(forms) : any_of_or_null(forms);
    cJSON_AddStringToObject(property, "description", row->help);
    if (row->default_json)
        cJSON_AddItemToObject(property, "default", tree_printf("%s", row->default_json));
    cJSON_AddItemToObject(property, "x-control", control_of(arena, row, keyframed));
    return property;
}

static void require(cJSON *object, const char *name)
{
    cJSON *required = cJSON_GetObjectItem(object, "required");
    cJSON_AddItemToArray(required ? required : cJSON_AddArrayToObject(object, "required"),
                         cJSON_CreateString(name));
}

/* Only the row's default variant may leave its `type` out. */
static void add_type(struct arena *arena, cJSON *object, const struct schema *schema, const struct param *row)
{
    const char *fallback = wording_default(arena, row);
    bool is_default = fallback && strcmp(fallback, schema->name) == 0;
    cJSON_AddItemToObject(
        cJSON_GetObjectItem(object, "properties"), "type",
        is_default ? tree_printf("{\"type\": [\"string\", \"null\"], \"enum\": [\"%s\", null]}", schema->name)
                   : tree_printf("{\"type\": \"string\", \"const\": \"%s\"}", schema->name));
    if (!is_default)
        require(object, "type");
}

/* `chooser` is the row of which `schema` is a variant, or NULL. */
static void add_component(struct arena *arena, cJSON *schemas, const struct schema *schema,
                          const struct param *chooser)
{
    const char *name = component_name(arena, schema);
    if (cJSON_HasObjectItem(schemas, name))
        return;
    cJSON *object = tree_printf("{\"type\": \"object\", \"additionalProperties\": false}");
    cJSON_AddItemToObject(schemas, name, object);
    cJSON_AddStringToObject(object, "description", schema->help);
    cJSON *properties = cJSON_AddObjectToObject(object, "properties");
    if (chooser)
        add_type(arena, object, schema, chooser);

    const struct param *row;
    for (int i = 0; (row = schema_row(schema, i)); i++) {
        cJSON_AddItemToObject(properties, row->name, property_of(arena, schema, row));
        if (row->required)
            require(object, row->name);
        const struct param *value = row->element ? row->element : row;
        if (value->schema)
            add_component(arena, schemas, value->schema, NULL);
        for (int j = 0; value->variants && value->variants[j]; j++)
            add_component(arena, schemas, value->variants[j], value);
    }
}

/* JSON Schema's patterns have no flag for letter case, so each letter is spelt both ways. */
static const char *color_pattern(struct arena *arena)
{
    struct buffer *pattern = buffer_new(arena);
    buffer_printf(pattern, "^(#?([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})");
    for (int i = 0; color_name(i); i++) {
        buffer_printf(pattern, "|");
        for (const char *letter = color_name(i); *letter; letter++)
            buffer_printf(pattern, "[%c%c]", toupper(*letter), *letter);
    }
    buffer_printf(pattern, ")$");
    return buffer_text(pattern);
}

void json_schema_add_request(struct arena *arena, cJSON *schemas)
{
    static const struct param easing = { .kind = PARAM_CHOICE, .choices = easing_choices };
    add_component(arena, schemas, &request_schema, NULL);
    cJSON_AddItemToObject(schemas, "Easing", any_of_or_null(forms_of(arena, &easing, false)));
    cJSON_AddStringToObject(cJSON_GetObjectItem(schemas, "Color"), "pattern", color_pattern(arena));
}

cJSON *json_schema_of_query_value(struct arena *arena, const struct param *row)
{
    return row->variants ? names_form(wording_options(arena, row)) : any_of(forms_of(arena, row, false));
}
