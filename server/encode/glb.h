/* Binary glTF 2.0. */
#pragma once

#include "base/error.h"
#include "curve/model.h"

#include <stdio.h>

/* The caller flushes `out` and checks it for write errors. */
bool glb_write(const struct model *model, FILE *out, struct error *error);
