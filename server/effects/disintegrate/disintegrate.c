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
    struct gl_texture source; /* only if there are textured pieces */
    struct gl_texture canvas;
    struct gl_target target;
};

static bool prepare(void *state, const void *params, const struct stage *stage, struct error *error)
{
    struct disintegration *self = state;
    struct scene *scene = &self->scene;
    scene->site = site_survey(params, stage);
    self->has_powder = scene->site.params->shape == SHAPE_POWDER || cut_is_too_fine(&scene->site);

    if (!schedule_bake(&scene->site, self->has_powder, &scene->schedule, error))
        return false;
    scene_paint_ramps(scene);
    self->pieces = pieces_new(scene, scene->schedule.pieces, RAMP_FLIGHT);
    self->flakes = pieces_new(scene, scene->schedule.flakes, RAMP_FLAKES);
    if (self->has_powder)
        self->powder = powder_new(scene);
    if (self->pieces.textured || self->flakes.textured)
        self->source = gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_LINEAR,
                                      stage->source->pixels);
    self->canvas = gl_texture_new(stage->arena, GL_RGBA8, stage->width, stage->height, GL_NEAREST, NULL);
    self->target = gl_target_new(stage->arena, &self->canvas, 1, NULL);
    return true;
}

/* An animated source is baked as visible all over, so the bake holds for every frame. */
static void reload(void *state, const void *params, const struct stage *stage)
{
    (void)params;
    const struct disintegration *self = state;
    if (self->source.id)
        gl_texture_write(&self->source, stage->source->pixels);
}

/* The first two layers of a frame. */
struct layers {
    const struct disintegration *self;
    struct resting resting;
    struct sum *sums; /* NULL if no powder is in flight */
};

static void paint_resting(const void *subject, int y, uint8_t *row)
{
    resting_paint_row(&((const struct layers *)subject)->resting, y, row);
}

static void lay_specks(const void *subject, int y, uint8_t *row)
{
    const struct layers *layers = subject;
    sums_lay_specks(layers->sums, &layers->self->powder.specks, y,
                    &(struct image){ layers->self->canvas.width, 1, row });
}

static void paint_layers(const struct disintegration *self, float progress)
{
    struct layers layers = { self, resting_at(&self->scene, progress), NULL };
    struct underlay underlay = { .paint_row = paint_resting, .subject = &layers };
    if (self->has_powder && progress < 1)
        layers.sums = powder_splat(&self->powder, &self->scene, progress);
    if (layers.sums) {
        underlay.finish_row = lay_specks;
        if (self->powder.plan.haze_share > 0) {
            haze_blur_run(&self->powder.blur, layers.sums);
            underlay.haze = &self->powder.blur.haze;
        }
    }
    underlay_paint(underlay, &self->canvas);
    if (layers.sums)
        powder_finish(&self->powder);
}

static const struct gl_target *draw(void *state, const void *params, const struct stage *stage,
                                    float progress)
{
    (void)params, (void)stage;
    struct disintegration *self = state;
    paint_layers(self, progress);
    gl_target_bind(&self->target);
    /* Every life has ended at 1, whatever rounding makes of it. */
    if (progress < 1) {
        pieces_draw(&self->pieces, &self->scene, &self->source, progress);
        pieces_draw(&self->flakes, &self->scene, &self->source, progress);
    }
    return &self->target;
}

/* The two splats, each with chips, and textured pieces. */
static const char *const warm_ups[] = {
    JSON({ "type" : "disintegrate" }),
    JSON({ "type" : "disintegrate", "damping" : 1 }),
    JSON({ "type" : "disintegrate", "preset" : "lines" }),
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
