/* Walks every parameter table. tests/http/test_tables.py renders at the ends of their ranges. */
#include "cli/settings.h"
#include "param/bind.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef void row_visitor(const struct schema *schema, const struct param *row);

static int walk_schema(const struct schema *schema, row_visitor *visit);

static int walk_inside(const struct param *row, row_visitor *visit)
{
    int count = row->element ? walk_inside(row->element, visit) : 0;
    if (row->schema)
        count += walk_schema(row->schema, visit);
    for (int i = 0; row->variants && row->variants[i]; i++)
        count += walk_schema(row->variants[i], visit);
    return count;
}

/* Returns how many rows it visited. */
static int walk_schema(const struct schema *schema, row_visitor *visit)
{
    int count = 0;
    const struct param *row;
    for (int i = 0; (row = schema_row(schema, i)); i++) {
        visit(schema, row);
        count += 1 + walk_inside(row, visit);
    }
    return count;
}

static void walk_all(row_visitor *visit)
{
    assert_true(walk_schema(&request_schema, visit) > 2 * request_schema.param_count);
    assert_true(walk_schema(&settings_schema, visit) > 0);
}

static void expect(bool holds, const struct schema *schema, const struct param *row, const char *fault)
{
    if (!holds)
        fail_msg("%s.%s: %s", schema->name, row->name, fault);
}

static bool is_sentence(const char *help)
{
    return help && *help && help[strlen(help) - 1] == '.';
}

static void check_help(const struct schema *schema, const struct param *row)
{
    expect(is_sentence(row->help), schema, row, "no help");
    for (const struct choice *choice = row->choices; choice && choice->name; choice++)
        expect(is_sentence(choice->help), schema, row, choice->name);
    for (int i = 0; row->variants && row->variants[i]; i++)
        expect(is_sentence(row->variants[i]->help), schema, row, row->variants[i]->name);
}

static void check_shape(const struct schema *schema, const struct param *row)
{
    enum param_kind kind = row->kind;
    bool ranged = param_component_count(kind) || kind == PARAM_INT || kind == PARAM_DOUBLE ||
                  kind == PARAM_SIZE || kind == PARAM_TEXT || kind == PARAM_LIST;
    expect(ranged == (row->least < row->most), schema, row, "its range does not suit its kind");
    expect((kind == PARAM_LIST) == (row->element != NULL), schema, row, "only a list has an element");
    expect((kind == PARAM_OBJECT) == (row->schema != NULL), schema, row, "only an object has a schema");
    expect((kind == PARAM_VARIANT) == (row->variants != NULL), schema, row, "only a variant has variants");
    expect(kind != PARAM_CHOICE || row->choices, schema, row, "no choices");
    expect(row->offset + row->size <= schema->size, schema, row, "it lies outside its struct");
    for (int i = 0; schema_row(schema, i) != row; i++)
        expect(strcmp(schema_row(schema, i)->name, row->name) != 0, schema, row, "its name is taken");
    for (const struct choice *choice = row->choices; choice && choice->name; choice++)
        expect(choice_named(row->choices, choice->name) == choice, schema, row, "a choice is listed twice");
}

/* Without the schema's rules across fields, which an object apart from its request need not meet. */
static void expect_binds(const struct schema *schema, const struct param *row, const char *text)
{
    struct schema unchecked = *schema;
    unchecked.check = NULL;
    struct arena *arena = arena_new();
    struct error error = { 0 };
    struct bind_input input = { .body = json_parse(arena, bytes_of_text(text), &error) };
    expect(input.body && bind_request(arena, &unchecked, input, &error), schema, row, error.detail);
    arena_free(arena);
}

/* A preset hides the defaults and fragments under it, so each is also bound as if a user had written it. */
static void check_texts(const struct schema *schema, const struct param *row)
{
    struct arena *arena = arena_new();
    if (row->default_json)
        expect_binds(schema, row, arena_printf(arena, "{\"%s\": %s}", row->name, row->default_json));
    for (const struct choice *choice = row->choices; choice && choice->name; choice++) {
        expect_binds(schema, row, arena_printf(arena, "{\"%s\": \"%s\"}", row->name, choice->name));
        if (choice->fragment)
            expect_binds(schema, row, choice->fragment);
    }
    arena_free(arena);
}

static void every_row_and_choice_has_help(void **state)
{
    (void)state;
    walk_all(check_help);
}

static void every_row_is_well_formed(void **state)
{
    (void)state;
    walk_all(check_shape);
}

static void every_default_choice_and_fragment_binds(void **state)
{
    (void)state;
    walk_all(check_texts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_and_choice_has_help),
        cmocka_unit_test(every_row_is_well_formed),
        cmocka_unit_test(every_default_choice_and_fragment_binds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
