/* The tables as the manual's reference page. */
#include "describe/describe.h"

#include "describe/wording.h"
#include "render/request.h"

#include <string.h>

/* Defaults longer than this would stretch their column, and go under the help instead. */
enum { LONGEST_DEFAULT_IN_COLUMN = 24 };

/* Text for a table's cell: a bar would end the cell, and outside code these signs would be markup. */
static void write_escaped(struct buffer *out, const char *text)
{
    bool in_code = false;
    for (; *text; text++) {
        in_code ^= *text == '`';
        buffer_printf(out, "%s%c", strchr(in_code ? "|" : "|<*", *text) ? "\\" : "", *text);
    }
}

static void write_row(struct arena *arena, struct buffer *out, const struct schema *schema,
                      const struct param *row, const char *label)
{
    const char *fallback = wording_default(arena, row);
    bool is_long = fallback && strlen(fallback) > LONGEST_DEFAULT_IN_COLUMN;
    buffer_printf(out, "| `%s` | %s | ", label, wording_values(arena, schema, row));
    if (fallback && !is_long)
        buffer_printf(out, "`%s` ", fallback);
    buffer_printf(out, "| ");
    write_escaped(out, row->help);
    if (is_long)
        buffer_printf(out, " Default: `%s`", fallback);
    for (const struct choice *option = wording_options(arena, row); option->name; option++) {
        buffer_printf(out, "<br>`%s`%s", option->name, option->help ? ": " : "");
        write_escaped(out, option->help ? option->help : "");
    }
    buffer_printf(out, " |\n");
}

static void write_table_head(struct buffer *out)
{
    buffer_printf(out, "\n| name | takes | default | meaning |\n|---|---|---|---|\n");
}

static void write_section(struct arena *arena, struct buffer *out, const struct section *section)
{
    const struct schema *schema = section->schema;
    buffer_printf(out, "%s\n", schema->help);
    if (section->summary) {
        buffer_printf(out, "%s\n", section->summary);
        return;
    }
    if (schema_row(schema, 0))
        write_table_head(out);
    const struct param *row;
    for (int i = 0; (row = schema_row(schema, i)); i++)
        write_row(arena, out, schema, row, row->name);
}

static void write_chapter(struct arena *arena, struct buffer *out, const struct schema *schema)
{
    bool keyframed = false;
    for (const struct section *section = wording_sections(arena, schema); section; section = section->next) {
        if (section->schema == schema)
            buffer_printf(out, "\n## %s\n\n", schema->name);
        else
            buffer_printf(out, "\n### `%s`\n\n", section->title);
        write_section(arena, out, section);
        keyframed |= section->schema->keyframed;
    }
    if (keyframed)
        buffer_printf(out, "\n### Keyframes\n\n%s\n", wording_keyframes);
}

static void write_settings(struct arena *arena, struct buffer *out, const struct schema *settings)
{
    buffer_printf(out, "\n## settings\n\nEach is also a flag: `FXD_MAX_FRAMES` is `--max-frames`.\n");
    write_table_head(out);
    const struct param *row;
    for (int i = 0; (row = schema_row(settings, i)); i++)
        write_row(arena, out, settings, row, describe_variable(arena, row->name));
}

static void write_errors(struct buffer *out)
{
    buffer_printf(out, "\n## errors\n\n| status | `code` | meaning |\n|---|---|---|\n");
    for (enum error_code code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        buffer_printf(out, "| %d | `%s` | %s |\n", error_kind(code)->status, error_kind(code)->name,
                      wording_error(code));
}

const char *describe_reference(struct arena *arena, const struct schema *settings)
{
    struct buffer *out = buffer_new(arena);
    buffer_printf(out, "# Reference\n\n`make generate` writes this page from the parameter tables; "
                       "`fxd help` shows the same text.\n\n[request](#request)");
    for (int i = 0; effect_schemas[i]; i++)
        buffer_printf(out, " | [%s](#%s)", effect_schemas[i]->name, effect_schemas[i]->name);
    buffer_printf(out, " | [settings](#settings) | [errors](#errors)\n");

    write_chapter(arena, out, &request_schema);
    for (int i = 0; effect_schemas[i]; i++)
        write_chapter(arena, out, effect_schemas[i]);
    write_settings(arena, out, settings);
    write_errors(out);
    return buffer_text(out);
}
