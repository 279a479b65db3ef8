/* The one binder: JSON trees in, a checked struct out, as the tables of param/schema.h describe it. */
#pragma once

#include "param/json.h"
#include "param/keyframes.h"

enum { BINDING_MOST_PICTURES = 8 };

struct bound_picture {
    const char *name;    /* such as "sample:logo" */
    const char *pointer; /* the field that names it */
    cJSON *resolved;
};

/* Either tree may be NULL. The binding borrows them. */
struct bind_input {
    const cJSON *pairs; /* from param/dotted.h; wins over the body */
    const cJSON *body;
    bool plain_paths; /* a picture may also be the path of an existing file, or "-" */
};

struct binding {
    struct bind_input input;
    void *fields;
    cJSON *resolved; /* every field spelt out; binding it gives the same fields */
    struct keyframes keyframes;
    struct bound_picture pictures[BINDING_MOST_PICTURES]; /* by picture_ref.slot */
    int picture_count;
};

/* Fails with unknown_field, invalid_value or malformed_request, and a pointer. */
struct binding *bind_request(struct arena *arena, const struct schema *schema, struct bind_input input,
                             struct error *error);

/* Whether the text starts with one of the schemes that name a picture. */
bool binding_is_picture_name(const char *text);

/* The resolved request with picture N renamed "part:N", so that its size and text ignore where they came
 * from. */
struct bytes binding_print_canonical(struct arena *arena, const struct binding *binding);

/* The same, except that picture N is named names[N] where that is not NULL. */
const char *binding_print_renamed(struct arena *arena, const struct binding *binding,
                                  const char *const *names);

/*
 * A sorted "pointer=value" line for each value that the request gave, with picture N named names[N]. It
 * depends neither on how the request was spelt nor on the tables' defaults and order.
 */
struct bytes binding_print_given(struct arena *arena, const struct binding *binding,
                                 const char *const *names);
