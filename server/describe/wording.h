/* Rows and tables in words, for help and the reference. Private to describe/. */
#pragma once

#include "base/arena.h"
#include "param/schema.h"

/* What a row takes, such as "a whole number, 1 to 100". Choices and variants are left to wording_options. */
const char *wording_values(struct arena *arena, const struct schema *schema, const struct param *row);

/* The default as it is typed on a command line; NULL if there is none. */
const char *wording_default(struct arena *arena, const struct param *row);

/* The row's choices, or its variants in the same form. Never NULL; ends with a NULL name. */
const struct choice *wording_options(struct arena *arena, const struct param *row);

/* When an error happens, and what to do about it. */
const char *wording_error(enum error_code code);

extern const char wording_keyframes[];

/* One table and where it stands in a request. */
struct section {
    const struct schema *schema;
    const char *title; /* such as "effect.curve=helix" or "effect.camera" */
    /* Set when an earlier section has shown these rows already: says which they are. */
    const char *summary;
    struct section *next;
};

/* `schema` and then each table nested in it, once. Effects are tables of their own, and are not entered. */
const struct section *wording_sections(struct arena *arena, const struct schema *schema);
