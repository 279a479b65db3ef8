/* Turns a picture into particles. */
#include "effects/effect.h"

struct disintegrate {
    float lifetime;
};

static const struct param disintegrate_params[] = {
    { FIELD(struct disintegrate, lifetime), RANGE(0.01, 1), DEFAULT(0.35),
      .help = "How long a particle lives, as a share of the whole effect." },
};

static const char *const warm_ups[] = { NULL };

static bool prepare(void *state, const void *params, const struct stage *stage, struct error *error)
{
    (void)state, (void)params, (void)stage;
    return error_set(error, ERROR_RENDER_FAILED, "disintegrate cannot draw yet");
}

const struct effect disintegrate_effect = {
    .schema = { SCHEMA("disintegrate", struct disintegrate, disintegrate_params),
                .help = "Turns the picture into particles that blow away, fall or burn." },
    .source_use = SOURCE_FITTED,
    .default_at = 0.4F,
    .state_size = 1,
    .warm_ups = warm_ups,
    .prepare = prepare,
};
