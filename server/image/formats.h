/* Telling files apart by their first bytes. */
#pragma once

#include "image/decoder.h"

/* NULL for a format that fxd does not read. */
const struct decoder *formats_find(struct bytes file);

/* Says what such a file looks like, and what fxd does read. */
void formats_explain_refusal(struct bytes file, struct error *error);
