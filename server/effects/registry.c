#include "effects/effect.h"

const struct effect none_effect = {
    .schema = { .name = "none", .help = "No effect: a plain thumbnail, or a change of format." },
    .source_use = SOURCE_FITTED,
};

const struct schema *const effect_schemas[] = {
    &none_effect.schema, &tear_effect.schema, &hose_effect.schema, &disintegrate_effect.schema, NULL,
};
