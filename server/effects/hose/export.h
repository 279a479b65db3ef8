#pragma once

#include "effects/effect.h"

/* The `model` of struct effect. */
const struct model *hose_model(const void *params, const struct stage *stage, float progress,
                               struct error *error);
