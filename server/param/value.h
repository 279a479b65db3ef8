/* The binder's leaves: values that hold no further parameters. Private to param/. */
#pragma once

#include "base/text.h"
#include "param/bind.h"

struct pending_check;

struct binder {
    struct arena *arena;
    struct binding *binding;
    bool plain_paths;
    struct pending_check **checks_end;
    struct error *error;
};

/* One value on its way from JSON into a struct. */
struct slot {
    const struct param *row;
    void *field;
    const char *pointer;
    bool takes_keyframes;
};

/* Stores the value and returns its resolved form, which the caller owns; NULL on failure. */
cJSON *value_bind(struct binder *binder, const struct slot *slot, const cJSON *json);

/* Marks a field as unset, as param/schema.h describes. */
void value_unset(const struct slot *slot);

/* A JSON string or the plain text of a pair; otherwise NULL. */
const char *value_text(const cJSON *json);

/* Fails with "`field` is <json>, but must be <expected>." and the suggestion, if any. Returns NULL. */
cJSON *value_refuse(struct binder *binder, const char *pointer, const cJSON *json, const char *expected,
                    const char *suggested);

/* Fails unless every key of `object` is one of `names` (ending with NULL) and none is repeated. `type` is
 * NULL unless a variant chose those names. */
bool value_check_keys(struct binder *binder, const char *pointer, const cJSON *object,
                      const char *const *names, const char *type);

/* "a, b or c", from names that end with NULL. Each is also offered to `suggestion`. */
const char *value_list_names(struct arena *arena, const char *const *names, struct suggestion *suggestion);
