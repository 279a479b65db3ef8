/* Reading and writing JSON text, with the checks that cJSON leaves out. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cjson/cJSON.h>

enum { JSON_MOST_DEPTH = 32, JSON_MOST_VALUES = 50000 };

/* Whether the first thing after any byte-order mark and spacing opens an object or a list. */
bool json_looks_likely(struct bytes text);

/* A tree that ends with the arena, or NULL with malformed_request and the place of the fault. */
cJSON *json_parse(struct arena *arena, struct bytes text, struct error *error);

/* For a request that the binder wrote: with every default spelt out, it may be past the limits above. */
cJSON *json_parse_resolved(struct arena *arena, struct bytes text, struct error *error);

/* Those inside it, at any depth. */
int json_count_values(const cJSON *json);

/* For a tree that was put together from several texts. Fails with malformed_request. */
bool json_check_width(const cJSON *json, struct error *error);

/* Returns `json`, which now ends with the arena. */
cJSON *json_own(struct arena *arena, cJSON *json);

/* Compact text that ends with the arena. */
const char *json_print(struct arena *arena, const cJSON *json);

/* `parent` + "/" + `key`, escaped as RFC 6901 asks. Very long keys are cut. */
const char *json_pointer(struct arena *arena, const char *parent, const char *key);

/* The error as RFC 9457 describes it, in an object that the caller owns. */
cJSON *json_of_error(const struct error *error);

/* The string under `name`; empty if there is none. */
const char *json_text_in(const cJSON *object, const char *name);
