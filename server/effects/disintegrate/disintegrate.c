/*
 * Turns a picture into particles. The bake decides when each pixel leaves. A frame is then three layers: what
 * still rests, the powder, and the pieces that have an outline.
 */
#include "effects/disintegrate/pieces.h"
#include "effects/disintegrate/powder.h"
#include "effects/disintegrate/resting.h"

struct disintegration {
    struct scene scene;
    bool has_powder;
    struct powder powder;
    struct pieces pieces, flakes;
};

static bool prepare(void *state, const void *params, const struct stage *stage, struct error *error)
{
    struct disintegration *self = state;
    struct scene *scene = &self->scene;
    scene->site = site_survey(params, stage);
    self->has_powder = scene->site.params->shape == SHAPE_POWDER || cut_is_too_fine(&scene->site);

    struct arena *scratch = arena_new();
    bool baked = schedule_bake(scratch, &scene->site, self->has_powder, &scene->schedule, error);
    if (baked) {
        particle_scene_open(scene);
        self->pieces = pieces_new(scene, scene->schedule.pieces, RAMP_FLIGHT);
        self->flakes = pieces_new(scene, scene->schedule.flakes, RAMP_FLAKES);
        if (self->has_powder)
            self->powder = powder_new(scene);
    }
    arena_free(scratch);
    return baked;
}

/* An animated source is baked as visible all over, so the bake holds for every frame. */
static void reload(void *state, const void *params, const struct stage *stage)
{
    (void)params;
    const struct disintegration *self = state;
    gl_texture_write(&self->scene.source, stage->source->pixels);
}

static const struct gl_target *draw(void *state, const void *params, const struct stage *stage,
                                    float progress)
{
    (void)params, (void)stage;
    struct disintegration *self = state;
    resting_draw(&self->scene, progress);
    /* Every life has ended at 1, whatever rounding makes of it. */
    if (progress < 1) {
        if (self->has_powder)
            powder_draw(&self->powder, &self->scene, progress);
        pieces_draw(&self->pieces, &self->scene, progress);
        pieces_draw(&self->flakes, &self->scene, progress);
    }
    return &self->scene.canvas;
}

/* Dust has a front, powder and flakes, and so runs every program but the splat for seldom used motions. */
static const char *const warm_ups[] = {
    JSON({ "type" : "disintegrate" }),
    JSON({ "type" : "disintegrate", "damping" : 1 }),
    NULL,
};

const struct effect disintegrate_effect = {
    .schema = { SCHEMA("disintegrate", struct disintegrate, disintegrate_params),
                .help = "Turns the picture into particles that blow away, fall or burn." },
    .source_use = SOURCE_FITTED,
    .default_at = 0.4F,
    .state_size = sizeof(struct disintegration),
    .warm_ups = warm_ups,
    .prepare = prepare,
    .reload = reload,
    .draw = draw,
};
