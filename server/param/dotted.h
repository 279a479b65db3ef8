/*
 * Requests spelt as key=value pairs, in a query or on the command line: `effect.curve.turns=8`.
 *
 * A value's type depends on its parameter (`123` is a number or a colour), so plain values stay in the tree
 * as cJSON_Raw text for the binder to read.
 */
#pragma once

#include "param/json.h"

/* Adds one pair to the object `tree`. */
bool dotted_set(cJSON *tree, const char *key, const char *value, struct error *error);
