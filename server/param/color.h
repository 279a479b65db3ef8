/* Colours as people write them. */
#pragma once

#include "base/text.h"
#include "param/schema.h"

/* #rgb, #rgba, #rrggbb or #rrggbbaa, with or without the #, or a CSS name; in any letter case. */
bool color_parse(const char *text, struct color *color);

void color_offer_names(struct suggestion *suggestion);

/* The CSS name at `index`; NULL past the last. */
const char *color_name(int index);
