/*
 * Parameter tables. One row declares a parameter; binding, help, OpenAPI and the playground all walk the
 * rows.
 *
 *     static const struct param tear_params[] = {
 *         { FIELD(struct tear, radius), RANGE(0.01, 0.3), DEFAULT(0.06), .help = "Radius of the roll, ..." },
 *         { FIELD(struct tear, curl), .choices = curls, DEFAULT("roll"), .help = "..." },
 *     };
 *     static const struct schema tear_schema = { SCHEMA("tear", struct tear, tear_params), .help = "..." };
 *
 * A row without a default that the request leaves out is unset: its floats and doubles are NAN (a colour's
 * too), and everything else is zero. Its help then says what takes its place.
 */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct keyframes;

/* sRGB with straight alpha, each 0 to 1. */
struct color {
    float r, g, b, a;
};

/* Written [x, y]. */
struct xy {
    float x, y;
};

/* Written [x, y, z] or [x, y]. */
struct xyz {
    float x, y, z;
};

/* A quantity with randomness. Written as one number or [least, most]. */
struct span {
    float least, most;
};

/* Written as one number for both, or [first, second]. */
struct pair {
    float first, second;
};

/* A picture, or one of the row's `choices` if it has any. */
struct picture_ref {
    const char *name; /* as the request wrote it; NULL for a choice or when unset */
    int slot;         /* if `name` is set: its place among the request's pictures */
    int choice;       /* if `name` is NULL */
};

/* A colour or a picture. */
struct backdrop {
    struct color color; /* transparent under a picture */
    struct picture_ref picture;
};

/* The row's `element` describes the items, and its RANGE their count. */
struct list {
    void *items;
    int count;
};

/* An object whose `type` picks one of the row's `variants`. */
struct variant {
    const struct schema *schema;
    void *fields;
};

enum param_kind {
    PARAM_BOOL,
    PARAM_INT,
    PARAM_FLOAT,
    PARAM_DOUBLE,
    PARAM_SIZE,   /* size_t bytes, written as a number or with a unit ("32MiB"); for settings */
    PARAM_CHOICE, /* an enum without negative values */
    PARAM_TEXT,   /* const char *; RANGE is its length in bytes */
    PARAM_COLOR,
    PARAM_XY,
    PARAM_XYZ,
    PARAM_SPAN,
    PARAM_PAIR,
    PARAM_PICTURE,
    PARAM_BACKDROP,
    PARAM_LIST,
    PARAM_VARIANT,
    PARAM_OBJECT, /* any other struct, described by the row's `schema`; left out, its rows take their defaults
                   */
};

/* Tables of choices end with a NULL name. Two names may share a value. */
struct choice {
    const char *name;
    int value;
    const char *help;
    /*
     * Optional: a JSON object laid under the object that holds this row, which makes the choice a preset. The
     * request wins over every fragment, and an earlier row's fragment over a later row's. A fragment may pick
     * the choices of later rows. For this, a schema's own rows count as earlier than its base's.
     */
    const char *fragment;
};

struct param {
    const char *name;
    size_t offset, size;
    double least, most;       /* inclusive; of each component, for the kinds that have several */
    const char *default_json; /* bound like any request */
    const char *help;
    enum param_kind kind;
    bool required;
    bool common; /* one of the few that most people change; interfaces show these first */
    bool fixed;  /* takes no keyframes, though its schema does */
    const struct choice *choices;
    const struct param *element;
    const struct schema *schema;
    const struct schema *const *variants; /* ends with NULL */
};

struct schema {
    const char *name; /* for a variant, the value of `type`; unique among all schemas */
    size_t size;
    const struct param *params;
    int param_count;
    const char *help;
    /* Optional: its rows come first, and its struct is the first member of this one. Its check runs too. */
    const struct schema *base;
    /* Rows of kind float, xy, xyz, span and pair, and lists of them, may be {"keys": ..., "easing": ...}. */
    bool keyframed;
    /*
     * Optional: rules across fields, run when the whole request is bound, inner objects first. The error's
     * pointer is relative to this object ("/points"). Keyframed fields hold their values at progress 0.
     */
    bool (*check)(const void *fields, struct keyframes *keyframes, struct error *error);
};

/* clang-format off */
#define PARAM_KIND_OF(value) _Generic((value), \
    bool: PARAM_BOOL, int: PARAM_INT, float: PARAM_FLOAT, double: PARAM_DOUBLE, unsigned: PARAM_CHOICE, \
    const char *: PARAM_TEXT, struct color: PARAM_COLOR, struct xy: PARAM_XY, struct xyz: PARAM_XYZ, \
    struct span: PARAM_SPAN, struct pair: PARAM_PAIR, struct picture_ref: PARAM_PICTURE, \
    struct backdrop: PARAM_BACKDROP, struct list: PARAM_LIST, struct variant: PARAM_VARIANT, \
    size_t: PARAM_SIZE, default: PARAM_OBJECT)
/* clang-format on */

#define FIELD(type, member) NAMED_FIELD(#member, type, member)
#define NAMED_FIELD(public_name, type, member) \
    .name = (public_name), .kind = PARAM_KIND_OF(((type *)0)->member), .offset = offsetof(type, member), \
    .size = sizeof(((type *)0)->member)
/* Starts the row that describes a list's items. */
#define ELEMENT(type) .kind = PARAM_KIND_OF(*(type *)0), .size = sizeof(type)
#define RANGE(low, high) .least = (low), .most = (high)
/* JSON written as C tokens. */
#define JSON(...) #__VA_ARGS__
#define DEFAULT(...) .default_json = #__VA_ARGS__
#define SCHEMA(schema_name, type, rows) \
    .name = (schema_name), .size = sizeof(type), .params = (rows), .param_count = COUNT_OF(rows)

/* Row `index`, counting the base's rows first; NULL past the last. */
const struct param *schema_row(const struct schema *schema, int index);

/* Whether this row, or the elements of this list, may be keyframed. */
bool schema_row_takes_keyframes(const struct schema *schema, const struct param *row);

/* NULL if there is none. */
const struct choice *choice_named(const struct choice *choices, const char *name);
const struct choice *choice_valued(const struct choice *choices, int value);

/* How many floats a value of this kind holds, if it is one that keyframes can blend; otherwise 0. */
int param_component_count(enum param_kind kind);
