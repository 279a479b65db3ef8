/*
 * The OpenAPI description: routes.json, with what the tables know filled in. In that file an operation's
 * `x-errors` lists the statuses of its errors, and `x-query` says that it takes a request in its query.
 */
#include "describe/describe.h"

#include "base/asset.h"
#include "describe/json_schema.h"
#include "describe/wording.h"
#include "render/request.h"

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static cJSON *list_member(cJSON *object, const char *key)
{
    return member(object, key) ? member(object, key) : cJSON_AddArrayToObject(object, key);
}

static void add_query_parameters(struct arena *arena, cJSON *parameters)
{
    const struct param *row;
    for (int i = 0; (row = schema_row(&request_schema, i)); i++) {
        cJSON *parameter = tree_printf("{\"name\": \"%s\", \"in\": \"query\"}", row->name);
        cJSON_AddStringToObject(parameter, "description", row->help);
        cJSON_AddItemToObject(parameter, "schema", json_schema_of_query_value(arena, row));
        cJSON_AddItemToObject(parameters, row->name, parameter);
    }
}

static void add_result_types(cJSON *response)
{
    cJSON *content = cJSON_AddObjectToObject(response, "content");
    for (enum format format = 0; format < FORMAT_COUNT; format++)
        if (!member(content, encoder_for(format)->media_type))
            cJSON_AddObjectToObject(content, encoder_for(format)->media_type);
}

/* A job's request is a request with more fields, and a closed object cannot be extended by reference. */
static void add_request_fields(cJSON *schema)
{
    const struct param *row;
    for (int i = 0; (row = schema_row(&request_schema, i)); i++)
        cJSON_AddItemToObject(
            member(schema, "properties"), row->name,
            tree_printf("{\"$ref\": \"#/components/schemas/Request/properties/%s\"}", row->name));
}

static cJSON *example_of(enum error_code code)
{
    const struct error_kind *kind = error_kind(code);
    cJSON *example = tree_printf("{\"value\": {\"status\": %d, \"code\": \"%s\"}}", kind->status, kind->name);
    cJSON_AddStringToObject(member(example, "value"), "title", kind->title);
    cJSON_AddStringToObject(member(example, "value"), "detail", wording_error(code));
    return example;
}

/* Adds the code to the Problem schema, and to the response for its status, which routes.json may begin. */
static void add_error(struct arena *arena, cJSON *components, enum error_code code)
{
    const struct error_kind *kind = error_kind(code);
    cJSON *fields = member(member(member(components, "schemas"), "Problem"), "properties");
    cJSON_AddItemToArray(list_member(member(fields, "code"), "enum"), cJSON_CreateString(kind->name));

    cJSON *responses = member(components, "responses");
    const char *name = arena_printf(arena, "Error%d", kind->status);
    cJSON *response = member(responses, name);
    if (!response)
        response = cJSON_AddObjectToObject(responses, name);
    if (!member(response, "content")) {
        cJSON_AddStringToObject(response, "description", "");
        cJSON_AddItemToObject(
            response, "content",
            tree_printf("{\"application/problem+json\": {\"schema\": "
                        "{\"$ref\": \"#/components/schemas/Problem\"}, \"examples\": {}}}"));
    }
    cJSON *description = member(response, "description");
    cJSON_SetValuestring(description, arena_printf(arena, "%s- `%s`: %s\n", description->valuestring,
                                                   kind->name, wording_error(code)));
    cJSON_AddItemToObject(member(member(response, "content")->child, "examples"), kind->name,
                          example_of(code));
}

static void expand_operation(struct arena *arena, cJSON *operation)
{
    const cJSON *status;
    cJSON_ArrayForEach(status, member(operation, "x-errors")) {
        cJSON_AddItemToObject(
            member(operation, "responses"), arena_printf(arena, "%d", status->valueint),
            tree_printf("{\"$ref\": \"#/components/responses/Error%d\"}", status->valueint));
    }
    const struct param *row;
    for (int i = 0; member(operation, "x-query") && (row = schema_row(&request_schema, i)); i++)
        cJSON_AddItemToArray(list_member(operation, "parameters"),
                             tree_printf("{\"$ref\": \"#/components/parameters/%s\"}", row->name));
    cJSON_DeleteItemFromObject(operation, "x-errors");
    cJSON_DeleteItemFromObject(operation, "x-query");
}

const char *describe_openapi(struct arena *arena)
{
    const char *routes = (const char *)asset_find("server/describe/routes.json")->content.data;
    cJSON *document = json_own(arena, tree_printf("%s", routes));
    cJSON_AddStringToObject(member(document, "info"), "version", FXD_VERSION);

    cJSON *components = member(document, "components");
    json_schema_add_request(arena, member(components, "schemas"));
    add_request_fields(member(member(components, "schemas"), "JobRequest"));
    add_query_parameters(arena, member(components, "parameters"));
    add_result_types(member(member(components, "responses"), "Result"));
    for (enum error_code code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        add_error(arena, components, code);

    for (const cJSON *path = member(document, "paths")->child; path; path = path->next)
        for (cJSON *operation = path->child; operation; operation = operation->next)
            if (cJSON_IsObject(operation))
                expand_operation(arena, operation);

    char *text = arena_require(cJSON_Print(document));
    arena_defer(arena, cJSON_free, text);
    return arena_printf(arena, "%s\n", text);
}
