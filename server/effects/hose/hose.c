#include "effects/effect.h"

struct hose {
    struct color color;
};

static const struct param hose_params[] = {
    { FIELD(struct hose, color), DEFAULT("#ffc400"), .help = "The tube's colour." },
};

const struct effect hose_effect = {
    .schema = { SCHEMA("hose", struct hose, hose_params), .help = "A tube swept along a curve." },
    .source_use = SOURCE_TEXTURE,
    .default_at = 1,
    .warm_ups = (const char *const[]){ NULL },
};
