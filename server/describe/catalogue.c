/* What this machine offers, for a client that builds menus. */
#include "describe/describe.h"

#include "base/asset.h"
#include "describe/tree.h"
#include "render/request.h"

#include <string.h>

/* An effect's presets are the choices of its first row that sets other rows, as the binder counts rows. */
static const struct param *preset_row(const struct schema *schema)
{
    for (int i = 0; i < schema->param_count; i++)
        for (const struct choice *choice = schema->params[i].choices; choice && choice->name; choice++)
            if (choice->fragment)
                return &schema->params[i];
    return NULL;
}

static void add_effect(cJSON *effects, const struct effect *effect)
{
    const struct schema *schema = &effect->schema;
    cJSON *entry = tree_add_entry(effects, schema->name, schema->help);
    cJSON_AddBoolToObject(entry, "needs_source", effect->source_use == SOURCE_FITTED);
    cJSON_AddBoolToObject(entry, "has_mesh", effect->model != NULL);
    cJSON_AddItemToObject(entry, "default_at", tree_printf("%g", effect->default_at));
    cJSON *presets = cJSON_AddArrayToObject(entry, "presets");
    const struct param *row = preset_row(schema);
    for (int i = 0; row && row->choices[i].name; i++) {
        const struct choice *choice = &row->choices[i];
        cJSON_AddItemToObject(
            tree_add_entry(presets, choice->name, choice->help), "effect",
            tree_printf("{\"type\": \"%s\", \"%s\": \"%s\"}", schema->name, row->name, choice->name));
    }
}

static bool is_available(const struct choice *format)
{
    const struct encoder *encoder = encoder_for((enum format)format->value);
    struct error reason;
    return !encoder->available || encoder->available(&reason);
}

static void add_format(cJSON *formats, const struct choice *format)
{
    bool is_alias = choice_valued(format_choices, format->value) != format;
    if (is_alias || !is_available(format))
        return;
    const struct encoder *encoder = encoder_for((enum format)format->value);
    cJSON *entry = tree_add_entry(formats, format->name, format->help);
    cJSON_AddStringToObject(entry, "media_type", encoder->media_type);
    cJSON_AddStringToObject(entry, "extension", encoder->extension);
    cJSON_AddBoolToObject(entry, "still", encoder->makes_stills);
    cJSON_AddBoolToObject(entry, "animation", encoder->makes_animations);
    cJSON_AddBoolToObject(entry, "alpha", encoder->has_alpha);
}

static void add_target(cJSON *targets, const struct choice *target)
{
    cJSON *defaults = tree_printf("%s", target->fragment ? target->fragment : "{}");
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItem(defaults, "format"));
    if (format && !is_available(choice_named(format_choices, format)))
        cJSON_Delete(defaults);
    else
        cJSON_AddItemToObject(tree_add_entry(targets, target->name, target->help), "defaults", defaults);
}

const char *describe_catalogue(struct arena *arena)
{
    cJSON *catalogue = json_own(arena, cJSON_CreateObject());
    cJSON *effects = cJSON_AddArrayToObject(catalogue, "effects");
    for (int i = 0; effect_schemas[i]; i++)
        add_effect(effects, effect_of(effect_schemas[i]));
    cJSON *formats = cJSON_AddArrayToObject(catalogue, "formats");
    for (const struct choice *format = format_choices; format->name; format++)
        add_format(formats, format);
    cJSON *targets = cJSON_AddArrayToObject(catalogue, "targets");
    for (const struct choice *target = target_choices; target->name; target++)
        add_target(targets, target);
    cJSON *samples = cJSON_AddArrayToObject(catalogue, "samples");
    struct sample sample;
    for (int i = 0; asset_sample(arena, i, &sample); i++)
        cJSON_AddItemToArray(
            samples, tree_printf("{\"name\": \"%s\", \"source\": \"sample:%s\"}", sample.name, sample.name));
    return json_print(arena, catalogue);
}
