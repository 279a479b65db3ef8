/* Building JSON trees. Private to describe/. */
#pragma once

#include "param/json.h"

/* Parses JSON that is part of the program, after formatting it. The caller owns the tree. */
cJSON *tree_printf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Appends an object with a `name` and its `help` to a list, and returns it. */
cJSON *tree_add_entry(cJSON *list, const char *name, const char *help);
