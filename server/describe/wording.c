#include "describe/wording.h"

#include "describe/describe.h"
#include "param/json.h"
#include "render/request.h"

#include <ctype.h>

const char wording_keyframes[] =
    "A parameter marked `keyframes` may change with progress: "
    "`{\"keys\": [[0, 1], [0.5, 3], [1, 1]], \"easing\": \"ease-in-out\"}`. Each key is `[progress, value]`.";

static const char *ranged(struct arena *arena, const char *form, const struct param *row, const char *unit)
{
    return arena_printf(arena, "%s%.15g to %.15g%s", form, row->least, row->most, unit);
}

static const char *value_form(struct arena *arena, const struct param *row)
{
    switch (row->kind) {
    case PARAM_BOOL:
        return "true or false";
    case PARAM_INT:
        return ranged(arena, "a whole number, ", row, "");
    case PARAM_FLOAT:
    case PARAM_DOUBLE:
        return ranged(arena, "", row, "");
    case PARAM_TEXT:
        return "text";
    case PARAM_COLOR:
        return "a colour";
    case PARAM_XY:
        return ranged(arena, "[x, y], each ", row, "");
    case PARAM_XYZ:
        return ranged(arena, "[x, y, z] or [x, y], each ", row, "");
    case PARAM_SPAN:
        return ranged(arena, "a number or [least, most], ", row, "");
    case PARAM_PAIR:
        return ranged(arena, "one number or two, ", row, "");
    case PARAM_PICTURE:
        return row->choices ? "a name or a picture" : "a picture";
    case PARAM_BACKDROP:
        return "a colour or a picture";
    case PARAM_LIST:
        return arena_printf(arena, "%s (%s)", ranged(arena, "a list of ", row, " items"),
                            value_form(arena, row->element));
    case PARAM_CHOICE:
        return "a name";
    case PARAM_VARIANT:
        return "a name, or an object with that type";
    case PARAM_OBJECT:
        return "an object";
    case PARAM_SIZE:
        return "bytes, or a size such as 32MiB";
    }
    return "";
}

const char *wording_values(struct arena *arena, const struct schema *schema, const struct param *row)
{
    return arena_printf(arena, "%s%s%s", value_form(arena, row), row->required ? "; required" : "",
                        schema_row_takes_keyframes(schema, row) ? "; keyframes" : "");
}

const char *wording_default(struct arena *arena, const struct param *row)
{
    if (!row->default_json)
        return NULL;
    struct error error;
    const cJSON *json = json_parse(arena, bytes_of_text(row->default_json), &error);
    const char *text = cJSON_IsString(json) ? cJSON_GetStringValue(json) : json_print(arena, json);
    return *text ? text : NULL;
}

const struct choice *wording_options(struct arena *arena, const struct param *row)
{
    if (row->choices)
        return row->choices;
    int count = 0;
    while (row->variants && row->variants[count])
        count++;
    struct choice *options = ARENA_ARRAY(arena, struct choice, count + 1);
    for (int i = 0; i < count; i++)
        options[i] = (struct choice){ .name = row->variants[i]->name, .help = row->variants[i]->help };
    return options;
}

const char *describe_flag(struct arena *arena, const char *setting)
{
    char *flag = arena_printf(arena, "--%s", setting);
    for (char *letter = flag; *letter; letter++)
        if (*letter == '_')
            *letter = '-';
    return flag;
}

const char *describe_variable(struct arena *arena, const char *setting)
{
    char *variable = arena_printf(arena, "FXD_%s", setting);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)toupper(*letter);
    return variable;
}

const char *wording_error(enum error_code code)
{
    static const char *const meanings[ERROR_CODE_COUNT] = {
        [ERROR_MALFORMED_REQUEST] = "The JSON, query or multipart body cannot be read, or repeats a key.",
        [ERROR_UNKNOWN_FIELD] = "A key is not in its table. The nearest name is suggested.",
        [ERROR_INVALID_VALUE] = "A value is outside its own range, or does not go with another field.",
        [ERROR_UNAUTHORIZED] = "The server is closed, and the request has no valid token.",
        [ERROR_BAD_SIGNATURE] = "The URL was changed after signing, or signed with an unknown key.",
        [ERROR_EXPIRED] = "The signed URL's `expires` has passed.",
        [ERROR_ADDRESS_NOT_ALLOWED] = "A picture or webhook lies outside what the settings allow.",
        [ERROR_ORIGIN_NOT_ALLOWED] = "A browser sent this from a site that `FXD_ALLOW_ORIGIN` does not name.",
        [ERROR_NOT_FOUND] = "There is no such route or job.",
        [ERROR_METHOD_NOT_ALLOWED] = "The route does not take this method. `Allow` lists those it does.",
        [ERROR_NOT_READY] = "The job is still queued or running.",
        [ERROR_KEY_REUSED] = "The `Idempotency-Key` was first sent with a different request.",
        [ERROR_CANCELLED] = "The job was cancelled, and has no result.",
        [ERROR_BODY_TOO_LARGE] = "The body is larger than `FXD_MAX_BODY`.",
        [ERROR_RANGE_NOT_SATISFIABLE] = "`Range` starts past the end of the result.",
        [ERROR_UNSUPPORTED_PICTURE] = "A picture is in a format that this build does not read.",
        [ERROR_DAMAGED_PICTURE] = "A picture is cut short or corrupt.",
        [ERROR_OVER_LIMIT] = "The request passes a limit of this server. `detail` names the setting.",
        [ERROR_OVER_BUDGET] = "The result cannot be made to fit `max_bytes` or its target.",
        [ERROR_FORMAT_UNAVAILABLE] = "This server cannot write the format. `/v1/effects` lists those it can.",
        [ERROR_BUSY] = "The queue, memory or job store is full. Try again after `Retry-After` seconds.",
        [ERROR_RENDER_FAILED] = "A worker failed while drawing or encoding.",
        [ERROR_DEADLINE_PASSED] = "Waiting and rendering took longer than the deadline.",
        [ERROR_DRAINING] = "This instance is shutting down. Try another.",
        [ERROR_STORE_UNAVAILABLE] = "The job store cannot be reached.",
        [ERROR_FETCH_FAILED] = "A picture's server could not be reached, or answered with an error.",
        [ERROR_FETCH_TIMEOUT] = "A picture's server was too slow.",
    };
    return meanings[code] ? meanings[code] : error_kind(code)->title;
}

static const char *summarise(struct arena *arena, const struct schema *base, const struct schema *derived)
{
    struct buffer *text = buffer_new(arena);
    buffer_printf(text, "It takes these parameters of `%s`:", derived->name);
    for (int i = 0; schema_row(base, i); i++)
        buffer_printf(text, " `%s`%c", schema_row(base, i)->name, schema_row(base, i + 1) ? ',' : '.');
    return buffer_text(text);
}

static void add_sections(struct arena *arena, struct section **list, const struct schema *schema,
                         const char *path, const char *title)
{
    struct section section = { .schema = schema, .title = title }, **end = list;
    for (; *end; end = &(*end)->next) {
        if ((*end)->schema == schema)
            return;
        if ((*end)->schema->base == schema)
            section.summary = summarise(arena, schema, (*end)->schema);
    }
    *end = ARENA_NEW(arena, struct section);
    **end = section;

    const struct param *row;
    for (int i = 0; (row = schema_row(schema, i)); i++) {
        const struct param *value = row->element ? row->element : row;
        const char *inner = arena_printf(arena, "%s.%s%s", path, row->name, row->element ? "[]" : "");
        if (value->schema)
            add_sections(arena, list, value->schema, inner, inner);
        for (int j = 0; value->variants && value->variants != effect_schemas && value->variants[j]; j++)
            add_sections(arena, list, value->variants[j], inner,
                         arena_printf(arena, "%s=%s", inner, value->variants[j]->name));
    }
}

const struct section *wording_sections(struct arena *arena, const struct schema *schema)
{
    const char *path = schema->name, *title = schema->name;
    for (int i = 0; effect_schemas[i]; i++) {
        if (effect_schemas[i] == schema) {
            path = "effect";
            title = arena_printf(arena, "effect=%s", schema->name);
        }
    }
    struct section *list = NULL;
    add_sections(arena, &list, schema, path, title);
    return list;
}
