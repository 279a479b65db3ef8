/*
 * Binds objects, variants and lists. Nothing is merged: each field is looked up in a stack of layers (the
 * pairs, the body, the fragments of presets, the row's default), and the topmost value wins.
 */
#include "param/value.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LAYERS = 16 };

struct layers {
    const cJSON *json[MOST_LAYERS]; /* topmost first */
    int count;
    int from_request; /* how many of the first ones the user wrote */
};

struct pending_check {
    const struct schema *schema;
    const void *fields;
    const char *pointer;
    struct pending_check *next;
};

static cJSON *bind_slot(struct binder *binder, const struct slot *slot, struct layers *layers);

static void push_layer(struct layers *layers, const cJSON *json)
{
    if (json && layers->count < MOST_LAYERS)
        layers->json[layers->count++] = json;
}

/* Lays JSON text from a table under the stack. */
static bool push_text(struct binder *binder, struct layers *layers, const char *text)
{
    const cJSON *json = text ? json_parse(binder->arena, bytes_of_text(text), binder->error) : NULL;
    push_layer(layers, json);
    return json || !text;
}

/* The values that the layers hold for one key. A null from the user hides the rest of what the user wrote. */
static struct layers member_layers(const struct layers *parent, const char *key)
{
    struct layers layers = { 0 };
    for (int i = 0; i < parent->count; i++) {
        const cJSON *member =
            cJSON_IsObject(parent->json[i]) ? cJSON_GetObjectItemCaseSensitive(parent->json[i], key) : NULL;
        if (cJSON_IsNull(member)) {
            i = GREATER(i, parent->from_request - 1);
        } else if (member) {
            push_layer(&layers, member);
            layers.from_request += i < parent->from_request;
        }
    }
    return layers;
}

static bool check_keys(struct binder *binder, const struct schema *schema, const struct layers *layers,
                       const char *pointer, bool typed)
{
    int count = 0;
    while (schema_row(schema, count))
        count++;
    const char **names = ARENA_ARRAY(binder->arena, const char *, count + 2);
    for (int i = 0; i < count; i++)
        names[i] = schema_row(schema, i)->name;
    names[count] = typed ? "type" : NULL;

    for (int i = 0; i < layers->count; i++) {
        const cJSON *json = layers->json[i];
        if (!cJSON_IsObject(json) && !typed)
            return value_refuse(
                binder, pointer, json,
                arena_printf(binder->arena, "an object, with %s",
                             value_list_names(binder->arena, names, &(struct suggestion){ 0 })),
                NULL);
        if (cJSON_IsObject(json) &&
            !value_check_keys(binder, pointer, json, names, typed ? schema->name : NULL))
            return false;
    }
    return true;
}

static const char *chosen_fragment(const struct param *row, const struct layers *layers)
{
    const char *name = layers->count ? value_text(layers->json[0]) : NULL;
    const struct choice *choice = name ? choice_named(row->choices, name) : NULL;
    return choice ? choice->fragment : NULL;
}

/* Before any row is bound, so that a fragment also reaches the rows above its own. */
static bool push_fragments(struct binder *binder, const struct schema *schema, struct layers *layers)
{
    /* A derived schema's presets come first: they pick among the choices of its base. */
    for (const struct schema *part = schema; part; part = part->base) {
        for (int i = 0; i < part->param_count; i++) {
            const struct param *row = &part->params[i];
            struct layers member = member_layers(layers, row->name);
            if (row->choices && !(push_text(binder, &member, row->default_json) &&
                                  push_text(binder, layers, chosen_fragment(row, &member))))
                return false;
        }
    }
    return true;
}

static void add_checks(struct binder *binder, const struct schema *schema, const void *fields,
                       const char *pointer)
{
    if (schema->base)
        add_checks(binder, schema->base, fields, pointer);
    if (!schema->check)
        return;
    struct pending_check *check = ARENA_NEW(binder->arena, struct pending_check);
    *check = (struct pending_check){ schema, fields, pointer, NULL };
    *binder->checks_end = check;
    binder->checks_end = &check->next;
}

static cJSON *discard(cJSON *resolved)
{
    cJSON_Delete(resolved);
    return NULL;
}

static cJSON *bind_object(struct binder *binder, const struct schema *schema, void *fields,
                          const char *pointer, struct layers *layers, bool typed)
{
    if (!push_fragments(binder, schema, layers) || !check_keys(binder, schema, layers, pointer, typed))
        return NULL;
    cJSON *resolved = cJSON_CreateObject();
    if (typed)
        cJSON_AddStringToObject(resolved, "type", schema->name);
    const struct param *row;
    for (int i = 0; (row = schema_row(schema, i)); i++) {
        struct slot slot = { row, (char *)fields + row->offset,
                             json_pointer(binder->arena, pointer, row->name),
                             schema_row_takes_keyframes(schema, row) };
        struct layers member = member_layers(layers, row->name);
        cJSON *value =
            push_text(binder, &member, row->default_json) ? bind_slot(binder, &slot, &member) : NULL;
        if (!value)
            return discard(resolved);
        cJSON_AddItemToObjectCS(resolved, row->name, value);
    }
    add_checks(binder, schema, fields, pointer);
    return resolved;
}

static const cJSON *type_in(const cJSON *layer)
{
    const cJSON *type = cJSON_IsObject(layer) ? cJSON_GetObjectItemCaseSensitive(layer, "type") : layer;
    return cJSON_IsNull(type) ? NULL : type;
}

static bool is_type(const cJSON *type, const struct schema *schema)
{
    return value_text(type) && strcmp(value_text(type), schema->name) == 0;
}

static cJSON *refuse_type(struct binder *binder, const struct slot *slot, const cJSON *layer)
{
    int count = 0;
    while (slot->row->variants[count])
        count++;
    const char **names = ARENA_ARRAY(binder->arena, const char *, count + 1);
    for (int i = 0; i < count; i++)
        names[i] = slot->row->variants[i]->name;
    struct suggestion suggestion = { .typed = value_text(type_in(layer)) };
    const char *expected = value_list_names(binder->arena, names, &suggestion);
    const char *pointer =
        cJSON_IsObject(layer) ? json_pointer(binder->arena, slot->pointer, "type") : slot->pointer;
    return value_refuse(binder, pointer, type_in(layer), expected, suggestion.best);
}

static cJSON *bind_variant(struct binder *binder, const struct slot *slot, struct layers *layers)
{
    int deciding = 0;
    while (deciding < layers->count - 1 && !type_in(layers->json[deciding]))
        deciding++;
    const struct schema *const *schema = slot->row->variants;
    while (*schema && !is_type(type_in(layers->json[deciding]), *schema))
        schema++;
    if (!*schema)
        return refuse_type(binder, slot, layers->json[deciding]);

    /* Fields written for another type do not carry over. */
    for (int i = deciding; i < layers->count; i++)
        if (type_in(layers->json[i]) && !is_type(type_in(layers->json[i]), *schema))
            layers->count = i;
    struct variant *variant = slot->field;
    *variant = (struct variant){ *schema, arena_alloc(binder->arena, (*schema)->size) };
    return bind_object(binder, *schema, variant->fields, slot->pointer, layers, true);
}

static cJSON *bind_list(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    const struct param *row = slot->row;
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : -1;
    if (count < row->least || count > row->most)
        return value_refuse(
            binder, slot->pointer, json,
            arena_printf(binder->arena, "a list of %.0f to %.0f items", row->least, row->most), NULL);
    struct list *list = slot->field;
    *list = (struct list){ arena_alloc(binder->arena, (size_t)count * row->element->size), count };
    cJSON *resolved = cJSON_CreateArray();
    size_t i = 0;
    for (const cJSON *item = json->child; item; item = item->next, i++) {
        struct slot element = { row->element, (char *)list->items + i * row->element->size,
                                arena_printf(binder->arena, "%s/%zu", slot->pointer, i),
                                slot->takes_keyframes };
        struct layers layers = { .json = { item }, .count = 1, .from_request = 1 };
        cJSON *value = bind_slot(binder, &element, &layers);
        if (!value)
            return discard(resolved);
        cJSON_AddItemToArray(resolved, value);
    }
    return resolved;
}

static cJSON *bind_slot(struct binder *binder, const struct slot *slot, struct layers *layers)
{
    if (slot->row->kind == PARAM_OBJECT)
        return bind_object(binder, slot->row->schema, slot->field, slot->pointer, layers, false);
    if (layers->count == 0 && slot->row->required)
        return value_refuse(binder, slot->pointer, NULL, "given", NULL);
    if (layers->count == 0) {
        value_unset(slot);
        return cJSON_CreateNull();
    }
    if (slot->row->kind == PARAM_VARIANT)
        return bind_variant(binder, slot, layers);
    if (slot->row->kind == PARAM_LIST)
        return bind_list(binder, slot, layers->json[0]);
    return value_bind(binder, slot, layers->json[0]);
}

static bool run_checks(const struct pending_check *check, struct keyframes *keyframes, struct error *error)
{
    for (; check; check = check->next) {
        keyframes_seek(keyframes, 0);
        if (!check->schema->check(check->fields, keyframes, error)) {
            error_locate(error, check->pointer);
            return false;
        }
    }
    keyframes_seek(keyframes, 0);
    return true;
}

static struct layers request_layers(struct bind_input input)
{
    struct layers layers = { 0 };
    push_layer(&layers, input.pairs);
    push_layer(&layers, input.body);
    layers.from_request = layers.count;
    return layers;
}

struct binding *bind_request(struct arena *arena, const struct schema *schema, struct bind_input input,
                             struct error *error)
{
    struct binding *binding = ARENA_NEW(arena, struct binding);
    struct pending_check *checks = NULL;
    struct binder binder = { arena, binding, input.plain_paths, &checks, error };
    struct layers layers = request_layers(input);
    binding->input = input;
    binding->fields = arena_alloc(arena, schema->size);
    binding->resolved = json_own(arena, bind_object(&binder, schema, binding->fields, "", &layers, false));
    return binding->resolved && run_checks(checks, &binding->keyframes, error) ? binding : NULL;
}

const char *binding_print_renamed(struct arena *arena, const struct binding *binding,
                                  const char *const *names)
{
    /* The nodes only refer to their strings, so each can be lent another for the moment. */
    for (int i = 0; i < binding->picture_count; i++)
        binding->pictures[i].resolved->valuestring =
            names && names[i] ? (char *)names[i] : arena_printf(arena, "part:%d", i);
    const char *text = json_print(arena, binding->resolved);
    for (int i = 0; i < binding->picture_count; i++)
        binding->pictures[i].resolved->valuestring = (char *)binding->pictures[i].name;
    return text;
}

struct bytes binding_print_canonical(struct arena *arena, const struct binding *binding)
{
    return bytes_of_text(binding_print_renamed(arena, binding, NULL));
}

struct listing {
    struct arena *arena;
    const struct binding *binding;
    const char *const *names;
    const char **lines;
    int count;
};

static const char *leaf_text(const struct listing *listing, const cJSON *resolved)
{
    for (int i = 0; i < listing->binding->picture_count; i++)
        if (listing->binding->pictures[i].resolved == resolved)
            return listing->names[i];
    return json_print(listing->arena, resolved);
}

/* `given` holds what the request wrote at this place, which is something. */
static void list_given(struct listing *listing, const cJSON *resolved, const struct layers *given,
                       const char *pointer)
{
    struct arena *arena = listing->arena;
    if (!resolved->child)
        listing->lines[listing->count++] =
            arena_printf(arena, "%s=%s", pointer, leaf_text(listing, resolved));
    const cJSON *member = resolved->child, *item = given->json[0]->child;
    if (cJSON_IsArray(resolved)) {
        for (int i = 0; member && item; member = member->next, item = item->next, i++)
            list_given(listing, member, &(struct layers){ { item }, 1, 1 },
                       arena_printf(arena, "%s/%d", pointer, i));
        return;
    }
    for (; member; member = member->next) {
        /* A variant may be written as its type alone. */
        struct layers inner =
            strcmp(member->string, "type") == 0 ? *given : member_layers(given, member->string);
        if (inner.count)
            list_given(listing, member, &inner, json_pointer(arena, pointer, member->string));
    }
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct bytes binding_print_given(struct arena *arena, const struct binding *binding, const char *const *names)
{
    struct listing listing = { arena, binding, names,
                               ARENA_ARRAY(arena, const char *, json_count_values(binding->resolved)), 0 };
    struct layers given = request_layers(binding->input);
    if (given.count)
        list_given(&listing, binding->resolved, &given, "");
    qsort(listing.lines, (size_t)listing.count, sizeof *listing.lines, compare_lines);
    struct buffer *text = buffer_new(arena);
    for (int i = 0; i < listing.count; i++)
        buffer_printf(text, "%s\n", listing.lines[i]);
    return buffer_bytes(text);
}
