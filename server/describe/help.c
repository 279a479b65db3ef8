/* The tables as text for a terminal. */
#include "describe/describe.h"

#include "base/buffer.h"
#include "describe/wording.h"

#include <string.h>

enum { LINE_WIDTH = 80, NAME_INDENT = 2, HELP_INDENT = 6, OPTION_INDENT = 8, GUTTER = 2 };

/* Writes `lead` and then `text` as wrapped lines, each as far in as the end of `lead`. */
static void write_paragraph(struct buffer *out, const char *lead, const char *text)
{
    int indent = (int)strlen(lead), column = indent;
    buffer_printf(out, "%s", lead);
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            buffer_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        int gap = column > indent;
        buffer_printf(out, "%*s%.*s", gap, "", length, text);
        column += gap + length;
        text += length + strspn(text + length, " ");
    }
    buffer_printf(out, "\n");
}

static void write_options(struct arena *arena, struct buffer *out, const struct choice *options)
{
    int width = 0;
    for (const struct choice *option = options; option->name; option++)
        width = GREATER(width, (int)strlen(option->name));
    for (const struct choice *option = options; option->name; option++)
        write_paragraph(out, arena_printf(arena, "%*s%-*s", OPTION_INDENT, "", width + GUTTER, option->name),
                        option->help ? option->help : "");
}

static void write_row(struct arena *arena, struct buffer *out, const struct schema *schema,
                      const struct param *row, const char *label)
{
    const char *values = wording_values(arena, schema, row), *fallback = wording_default(arena, row);
    buffer_printf(out, "\n");
    write_paragraph(out, arena_printf(arena, "%*s%s%*s", NAME_INDENT, "", label, GUTTER, ""),
                    fallback ? arena_printf(arena, "%s; default %s", values, fallback) : values);
    write_paragraph(out, arena_printf(arena, "%*s", HELP_INDENT, ""), row->help);
    write_options(arena, out, wording_options(arena, row));
}

static void write_section(struct arena *arena, struct buffer *out, const struct section *section)
{
    const struct schema *schema = section->schema;
    buffer_printf(out, "%s%s\n", out->size ? "\n" : "", section->title);
    const char *indent = arena_printf(arena, "%*s", NAME_INDENT, "");
    write_paragraph(out, indent, schema->help);
    if (section->summary) {
        write_paragraph(out, indent, section->summary);
        return;
    }
    const struct param *row;
    for (int common = 1; common >= 0; common--)
        for (int i = 0; (row = schema_row(schema, i)); i++)
            if (row->common == common)
                write_row(arena, out, schema, row, row->name);
}

const char *describe_help(struct arena *arena, const struct schema *schema)
{
    struct buffer *out = buffer_new(arena);
    bool keyframed = false;
    for (const struct section *section = wording_sections(arena, schema); section; section = section->next) {
        write_section(arena, out, section);
        keyframed |= section->schema->keyframed;
    }
    if (keyframed) {
        buffer_printf(out, "\n");
        write_paragraph(out, "", wording_keyframes);
    }
    return buffer_text(out);
}

const char *describe_settings_help(struct arena *arena, const struct schema *settings)
{
    struct buffer *out = buffer_new(arena);
    write_paragraph(out, "", "Each setting is a flag and an environment variable. The flag wins.");
    const struct param *row;
    for (int i = 0; (row = schema_row(settings, i)); i++)
        write_row(arena, out, settings, row,
                  arena_printf(arena, "%s, %s", describe_flag(arena, row->name),
                               describe_variable(arena, row->name)));
    return buffer_text(out);
}
