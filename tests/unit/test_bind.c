/* The binder, on tables of the test's own: layers, keyframes, colours and JSON text. */
#include "arena_fixture.h"
#include "param/bind.h"
#include "param/color.h"
#include "param/dotted.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum style { STYLE_PLAIN, STYLE_BOLD };
enum weight { WEIGHT_LIGHT, WEIGHT_HEAVY };

struct disc {
    float radius;
    struct xy centre;
};

struct bar {
    float length;
};

struct drawing {
    int size;
    enum style style;
    enum weight weight;
    int stroke;
    float unset;
    struct color ink;
    struct variant shape;
};

static const struct param disc_params[] = {
    { FIELD(struct disc, radius), RANGE(0, 100), DEFAULT(1) },
    { FIELD(struct disc, centre), RANGE(-100, 100), .default_json = "[0, 0]" },
};
static const struct param bar_params[] = { { FIELD(struct bar, length), RANGE(0, 100), DEFAULT(2) } };
static const struct schema disc_schema = { SCHEMA("disc", struct disc, disc_params), .keyframed = true };
static const struct schema bar_schema = { SCHEMA("bar", struct bar, bar_params) };
static const struct schema *const shapes[] = { &disc_schema, &bar_schema, NULL };

static const struct choice styles[] = {
    { "plain", STYLE_PLAIN, "", NULL },
    { "bold", STYLE_BOLD, "",
      "{\"size\": 2, \"weight\": \"heavy\", \"shape\": {\"type\": \"bar\", \"length\": 7}}" },
    { 0 },
};
static const struct choice weights[] = {
    { "light", WEIGHT_LIGHT, "", NULL },
    { "heavy", WEIGHT_HEAVY, "", "{\"size\": 3, \"stroke\": 8}" },
    { 0 },
};
static const struct param drawing_params[] = {
    { FIELD(struct drawing, size), RANGE(0, 9), DEFAULT(1) },
    { FIELD(struct drawing, style), .choices = styles, DEFAULT("plain") },
    { FIELD(struct drawing, weight), .choices = weights, DEFAULT("light") },
    { FIELD(struct drawing, stroke), RANGE(0, 9), DEFAULT(1) },
    { FIELD(struct drawing, unset), RANGE(0, 9) },
    { FIELD(struct drawing, ink), DEFAULT("black") },
    { FIELD(struct drawing, shape), .variants = shapes, DEFAULT("disc") },
};
static const struct schema drawing_schema = { SCHEMA("drawing", struct drawing, drawing_params) };

/* In `body`, ' stands for ". */
static struct binding *try_bind(struct arena *arena, const char *query, const char *body, struct error *error)
{
    char *rest = *query ? arena_printf(arena, "%s", query) : NULL, *text = arena_printf(arena, "%s", body);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    cJSON *pairs = json_own(arena, cJSON_CreateObject());
    for (char *value; (value = strsep(&rest, "&"));) {
        const char *key = strsep(&value, "=");
        assert_true(dotted_set(pairs, key, value, error));
    }
    struct bind_input input = { .pairs = pairs, .body = json_parse(arena, bytes_of_text(text), error) };
    return input.body ? bind_request(arena, &drawing_schema, input, error) : NULL;
}

static struct binding *bound(void **arena, const char *query, const char *body)
{
    struct error error = { 0 };
    struct binding *binding = try_bind(*arena, query, body, &error);
    assert_string_equal(error.detail, "");
    return arena_require(binding);
}

static const struct drawing *drawing(void **arena, const char *query, const char *body)
{
    return bound(arena, query, body)->fields;
}

static void expect_refusal(void **arena, const char *query, const char *body, enum error_code code,
                           const char *pointer)
{
    struct error error = { 0 };
    assert_null(try_bind(*arena, query, body, &error));
    assert_int_equal(error.code, code);
    assert_string_equal(error.pointer, pointer);
}

static void pairs_win_over_the_body_over_presets_over_defaults(void **arena)
{
    assert_int_equal(drawing(arena, "", "{}")->size, 1);
    assert_int_equal(drawing(arena, "weight=heavy", "{}")->size, 3);
    assert_int_equal(drawing(arena, "weight=heavy", "{'size': 4}")->size, 4);
    assert_int_equal(drawing(arena, "weight=heavy&size=5", "{'size': 4}")->size, 5);
    assert_true(isnan(drawing(arena, "", "{}")->unset));
}

static void a_preset_picks_later_presets_and_wins_over_them(void **arena)
{
    const struct drawing *bold = drawing(arena, "style=bold", "{}");
    assert_int_equal(bold->size, 2);
    assert_int_equal(bold->stroke, 8);
    assert_int_equal(drawing(arena, "style=bold&weight=light", "{}")->stroke, 1);
}

static void null_hides_the_body_but_not_a_preset(void **arena)
{
    assert_int_equal(drawing(arena, "size=null", "{'size': 4}")->size, 1);
    assert_int_equal(drawing(arena, "size=null", "{'size': 4, 'weight': 'heavy'}")->size, 3);
    assert_int_equal(drawing(arena, "style=bold", "{'size': null}")->size, 2);
}

static void a_variants_fields_merge_only_within_its_type(void **arena)
{
    const struct disc *disc =
        drawing(arena, "shape.radius=5", "{'shape': {'radius': 4, 'centre': [1, 2]}}")->shape.fields;
    assert_true(disc->radius == 5 && disc->centre.x == 1 && disc->centre.y == 2);
    assert_true(((const struct bar *)drawing(arena, "style=bold&shape=bar", "{}")->shape.fields)->length ==
                7);
    assert_ptr_equal(drawing(arena, "style=bold&shape=disc", "{}")->shape.schema, &disc_schema);
    assert_ptr_equal(
        drawing(arena, "shape.length=3&shape=bar", "{'shape': {'type': 'disc', 'radius': 4}}")->shape.schema,
        &bar_schema);
    expect_refusal(arena, "shape=bar", "{'shape': {'radius': 4}}", ERROR_UNKNOWN_FIELD, "/shape/radius");
}

static void only_a_pairs_text_takes_its_type_from_the_row(void **arena)
{
    assert_float_equal(drawing(arena, "ink=123", "{}")->ink.g, 0x22 / 255.0, 1e-6);
    expect_refusal(arena, "", "{'ink': 123}", ERROR_INVALID_VALUE, "/ink");
    expect_refusal(arena, "", "{'size': '1'}", ERROR_INVALID_VALUE, "/size");
    expect_refusal(arena, "size=1px", "{}", ERROR_INVALID_VALUE, "/size");
}

static void the_resolved_request_spells_out_every_field(void **arena)
{
    assert_string_equal(json_print(*arena, bound(arena, "style=bold&ink=F008", "{}")->resolved),
                        "{\"size\":2,\"style\":\"bold\",\"weight\":\"heavy\",\"stroke\":8,\"unset\":null,"
                        "\"ink\":\"#ff000088\",\"shape\":{\"type\":\"bar\",\"length\":7}}");
}

static const struct disc *disc_at(struct binding *binding, float progress)
{
    keyframes_seek(&binding->keyframes, progress);
    return ((const struct drawing *)binding->fields)->shape.fields;
}

static void expect_given(void **arena, const char *query, const char *body, const char *expected)
{
    struct bytes given = binding_print_given(*arena, bound(arena, query, body), NULL);
    assert_string_equal(arena_text(*arena, (const char *)given.data, given.size), expected);
}

static void what_was_given_has_one_spelling_and_no_defaults(void **arena)
{
    const char *expected =
        "/ink=\"#ff0000\"\n/shape/centre/0=1\n/shape/centre/1=2\n/shape/type=\"disc\"\n/size=4\n";
    expect_given(arena, "", "{'size': 4, 'ink': 'red', 'shape': {'type': 'disc', 'centre': [1, 2]}}",
                 expected);
    expect_given(arena, "shape=disc&shape.centre=[1,2.0]&size=4.0&stroke=null", "{'ink': 'F00', 'stroke': 2}",
                 expected);
    expect_given(arena, "style=bold", "{}", "/style=\"bold\"\n");
    expect_given(arena, "shape=disc", "{'shape': {'type': 'bar', 'centre': 5}}", "/shape/type=\"disc\"\n");
    expect_given(arena, "", "{}", "");
}

static void keyframes_hold_blend_and_jump(void **arena)
{
    struct binding *binding = bound(arena, "shape.radius.keys=[[0.25,10],[0.5,20],[0.5,40],[0.75,0]]", "{}");
    static const float expected[][2] = { { 0, 10 },      { 0.25f, 10 }, { 0.375f, 15 },    { 0.5f, 40 },
                                         { 0.625f, 20 }, { 1, 0 },      { 0.3125f, 12.5f } };
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_float_equal(disc_at(binding, expected[i][0])->radius, expected[i][1], 1e-5);
}

static void keyframes_ease_every_component(void **arena)
{
    static const struct {
        const char *easing;
        float share;
    } cases[] = {
        { "linear", 0.25f }, { "ease-in", 0.0625f }, { "ease-out", 0.4375f }, { "ease-in-out", 0.15625f }
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *query = arena_printf(
            *arena, "shape.centre.keys=[[0,[0,0]],[1,[8,-16]]]&shape.centre.easing=%s", cases[i].easing);
        const struct disc *disc = disc_at(bound(arena, query, "{}"), 0.25f);
        assert_float_equal(disc->centre.x, 8 * cases[i].share, 1e-5);
        assert_float_equal(disc->centre.y, -16 * cases[i].share, 1e-5);
    }
}

static void bad_keyframes_are_traced(void **arena)
{
    expect_refusal(arena, "shape.radius.keys=[]", "{}", ERROR_INVALID_VALUE, "/shape/radius/keys");
    expect_refusal(arena, "shape.radius.keys=[[1,1],[0,1]]", "{}", ERROR_INVALID_VALUE,
                   "/shape/radius/keys/1");
    expect_refusal(arena, "shape.radius.keys=[[0,101]]", "{}", ERROR_INVALID_VALUE, "/shape/radius/keys/0/1");
    expect_refusal(arena, "shape.radius.key=[[0,1]]", "{}", ERROR_UNKNOWN_FIELD, "/shape/radius/key");
    expect_refusal(arena, "shape=bar&shape.length.keys=[[0,1]]", "{}", ERROR_INVALID_VALUE, "/shape/length");
}

static void colours_in_every_spelling(void **arena)
{
    static const char *const spellings[][2] = {
        { "#1aF", "#11aaff" },       { "1aF8", "#11aaff88" },          { "A1b2C3", "#a1b2c3" },
        { "#a1b2c3ff", "#a1b2c3" },  { "RebeccaPurple", "#663399" },   { "0000", "transparent" },
        { "ffffff00", "#ffffff00" }, { "TRANSPARENT", "transparent" },
    };
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        struct binding *binding = bound(arena, arena_printf(*arena, "ink=%s", spellings[i][0]), "{}");
        assert_string_equal(json_text_in(binding->resolved, "ink"), spellings[i][1]);
    }
    static const char *const wrong[] = {
        "", "#", "12", "12345", "#1234567", "##123", "#red", "0x123", "-123"
    };
    for (int i = 0; i < COUNT_OF(wrong); i++)
        assert_false(color_parse(wrong[i], &(struct color){ 0 }));
}

static void escapes_do_not_hide_a_strings_end_or_invent_a_nul(void **arena)
{
    static const char *const valid[] = { "[\"\\\\\"]", "[\"\\\"[\"]", "[\"\\\\u0000\"]", "[\"\\\\\\\"]\"]" };
    struct error error;
    for (int i = 0; i < COUNT_OF(valid); i++)
        assert_non_null(json_parse(*arena, bytes_of_text(valid[i]), &error));
    assert_null(json_parse(*arena, bytes_of_text("[\"\\\\\\u0000\"]"), &error));
    assert_non_null(strstr(error.detail, "NUL"));
    assert_null(json_parse(*arena, (struct bytes){ (const uint8_t *)"[\"a\0b\"]", 7 }, &error));
    assert_non_null(strstr(error.detail, "NUL"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_win_over_the_body_over_presets_over_defaults),
        cmocka_unit_test(a_preset_picks_later_presets_and_wins_over_them),
        cmocka_unit_test(null_hides_the_body_but_not_a_preset),
        cmocka_unit_test(a_variants_fields_merge_only_within_its_type),
        cmocka_unit_test(only_a_pairs_text_takes_its_type_from_the_row),
        cmocka_unit_test(the_resolved_request_spells_out_every_field),
        cmocka_unit_test(what_was_given_has_one_spelling_and_no_defaults),
        cmocka_unit_test(keyframes_hold_blend_and_jump),
        cmocka_unit_test(keyframes_ease_every_component),
        cmocka_unit_test(bad_keyframes_are_traced),
        cmocka_unit_test(colours_in_every_spelling),
        cmocka_unit_test(escapes_do_not_hide_a_strings_end_or_invent_a_nul),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
