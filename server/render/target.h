/* Destinations with rules of their own, such as a chat service's stickers. */
#pragma once

#include "param/schema.h"

struct request;

enum target { TARGET_NONE };

extern const struct choice target_choices[];

/* Refuses a field that breaks its target's limit. */
bool target_check(const struct request *request, struct error *error);
