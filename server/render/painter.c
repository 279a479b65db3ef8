#include "render/painter.h"

#include <math.h>

/* Drawing ahead covers the time that a palette takes, as far as little memory allows. */
enum { MOST_AHEAD = 6, AHEAD_BYTES = 6 << 20 };

struct kept_frame {
    struct moment moment;
    bool filled;
    unsigned last_use; /* 0 until it is asked for */
    struct image image;
};

struct painter {
    struct frames frames; /* first, so that it leads back here */
    struct production *production;
    struct artwork *artwork;
    const struct timeline *timeline;
    struct stage stage;
    void *state; /* the effect's; NULL until it has baked */
    struct kept_frame kept[FRAMES_KEPT + MOST_AHEAD];
    unsigned uses;
    const struct slots *slots;
    struct image collected; /* from them */
};

static struct stage stage_for(struct arena *arena, const struct production *production,
                              const struct artwork *artwork)
{
    const struct request *request = production->request;
    const struct placement *source = &artwork->layout.source;
    struct xy step = { 1, 1 };
    if (production->effect->source_use == SOURCE_FITTED)
        step = (struct xy){ (float)(source->to.width / source->from.width),
                            (float)(source->to.height / source->from.height) };
    return (struct stage){
        .arena = arena,
        .width = artwork->layout.canvas.width,
        .height = artwork->layout.canvas.height,
        .source = production->source ? &artwork->pictures[request->source.slot] : NULL,
        .source_is_animated = production->source_plays,
        .picture = source->to,
        .grid_origin = { (float)(source->to.x - source->from.x * step.x),
                         (float)(source->to.y - source->from.y * step.y) },
        .grid_step = step,
        .nearest = request->filter == FILTER_NEAREST,
        .pictures = artwork->pictures,
        .seed = (uint32_t)request->seed,
        .keyframes = &production->binding->keyframes,
    };
}

static bool show_source_frame(struct painter *painter, int frame, struct error *error)
{
    struct production *production = painter->production;
    if (frame == painter->artwork->source_frame)
        return true;
    if (!artwork_seek(painter->artwork, production, frame, error))
        return false;
    if (painter->state) {
        gl_reset_state();
        production->effect->reload(painter->state, production->request->effect.fields, &painter->stage);
    }
    return true;
}

static bool bake(struct painter *painter, struct error *error)
{
    struct production *production = painter->production;
    struct render_host *host = production->host;
    if (!host->gl && !(host->gl = gl_open(host->arena, host->device, error)))
        return false;
    /* Every process bakes on the same frame of an animated source. */
    if (!show_source_frame(painter, painter->timeline->moments[0].source_frame, error))
        return false;
    painter->stage.gl = host->gl;
    painter->state = arena_alloc(painter->stage.arena, production->effect->state_size);
    gl_reset_state();
    keyframes_seek(painter->stage.keyframes, 0);
    bool prepared = production->effect->prepare(painter->state, production->request->effect.fields,
                                                &painter->stage, error);
    return gl_check(host->gl, error) && prepared;
}

bool painter_bake(struct frames *painter, struct error *error)
{
    struct painter *self = (struct painter *)painter;
    if (!self->production->effect->draw || self->state)
        return true;
    enum phase before = stopwatch_switch(&self->production->stopwatch, PHASE_BAKE);
    bool baked = bake(self, error);
    stopwatch_switch(&self->production->stopwatch, before);
    return baked;
}

static bool draw(struct painter *painter, struct moment moment, struct image *out, struct error *error)
{
    struct production *production = painter->production;
    const struct effect *effect = production->effect;
    if (!show_source_frame(painter, moment.source_frame, error))
        return false;
    if (effect->draw) {
        gl_reset_state();
        keyframes_seek(painter->stage.keyframes, moment.progress);
        gl_target_read(effect->draw(painter->state, production->request->effect.fields, &painter->stage,
                                    moment.progress),
                       out);
        if (!gl_check(painter->stage.gl, error))
            return false;
    }
    const struct image *under = &painter->artwork->under;
    image_compose(effect->draw ? out : painter->stage.source, under->pixels ? under : NULL, out);
    return true;
}

static bool paint(struct painter *painter, struct moment moment, struct image *out, struct error *error)
{
    if (!painter_bake(&painter->frames, error))
        return false;
    enum phase before = stopwatch_switch(&painter->production->stopwatch, PHASE_DRAW);
    bool drawn = draw(painter, moment, out, error);
    stopwatch_switch(&painter->production->stopwatch, before);
    return drawn;
}

static struct kept_frame *find_frame(struct painter *painter, struct moment moment)
{
    for (struct kept_frame *kept = painter->kept; kept < painter->kept + COUNT_OF(painter->kept); kept++)
        if (kept->filled && kept->moment.progress == moment.progress &&
            kept->moment.source_frame == moment.source_frame)
            return kept;
    return NULL;
}

/* The one that was asked for longest ago if enough are in use, or else a new one. */
static struct kept_frame *spare_frame(struct painter *painter)
{
    struct kept_frame *oldest = NULL, *unused = NULL;
    int used = 0;
    for (struct kept_frame *kept = painter->kept; kept < painter->kept + COUNT_OF(painter->kept); kept++) {
        used += kept->last_use > 0;
        if (kept->last_use && (!oldest || kept->last_use < oldest->last_use))
            oldest = kept;
        if (!kept->last_use && !kept->filled)
            unused = kept;
    }
    return used >= FRAMES_KEPT ? oldest : unused;
}

/* Lets the host come between two frames. */
static bool pause_before(const struct painter *painter, int index, bool *relayed, struct error *error)
{
    struct render_host *host = painter->production->host;
    struct pause pause = { .frame = index, .share = (double)index / painter->timeline->frame_count };
    enum phase before = stopwatch_switch(&painter->production->stopwatch, PHASE_WAIT);
    bool goes_on = !host->pause || host->pause(host, &pause);
    stopwatch_switch(&painter->production->stopwatch, before);
    *relayed = pause.relayed;
    return goes_on || error_set(error, ERROR_CANCELLED, "The render was cancelled.");
}

static struct moment moment_of(const struct painter *painter, int index)
{
    struct moment moment = painter->timeline->moments[index];
    if (!painter->production->effect->draw)
        moment.progress = 0;
    return moment;
}

static struct kept_frame *keep_new(struct painter *painter, struct moment moment, struct error *error)
{
    const struct stage *stage = &painter->stage;
    struct kept_frame *kept = spare_frame(painter);
    *kept = (struct kept_frame){ .moment = moment, .image = kept->image };
    kept->filled =
        (kept->image.pixels || image_new(stage->arena, stage->width, stage->height, &kept->image, error)) &&
        paint(painter, moment, &kept->image, error);
    return kept->filled ? kept : NULL;
}

static const struct image *get_frame(struct frames *frames, int index, struct error *error)
{
    struct painter *painter = (struct painter *)frames;
    struct kept_frame *kept = find_frame(painter, moment_of(painter, index));
    bool relayed = false;
    if (!kept && !pause_before(painter, index, &relayed, error))
        return NULL;
    if (relayed) {
        painter->collected = slots_read(painter->slots, index);
        return &painter->collected;
    }
    if (!kept && !(kept = keep_new(painter, moment_of(painter, index), error)))
        return NULL;
    kept->last_use = ++painter->uses;
    return &kept->image;
}

bool painter_draw_ahead(struct frames *painter, int index, struct error *error)
{
    struct painter *self = (struct painter *)painter;
    return find_frame(self, moment_of(self, index)) || keep_new(self, moment_of(self, index), error);
}

int painter_most_ahead(const struct frames *painter)
{
    const struct stage *stage = &((const struct painter *)painter)->stage;
    size_t fitting = AHEAD_BYTES / image_size(&(struct image){ stage->width, stage->height, NULL });
    return (int)CLAMP(fitting, FRAMES_KEPT, MOST_AHEAD);
}

bool painter_draw_into(struct frames *painter, int index, struct image *out, struct error *error)
{
    struct painter *self = (struct painter *)painter;
    return pause_before(self, index, &(bool){ false }, error) &&
           paint(self, moment_of(self, index), out, error);
}

void painter_collect_from(struct frames *painter, const struct slots *slots)
{
    ((struct painter *)painter)->slots = slots;
}

struct frames *painter_new(struct arena *arena, struct production *production, struct artwork *artwork,
                           const struct timeline *timeline, struct adjustments *adjustments)
{
    struct painter *painter = ARENA_NEW(arena, struct painter);
    *painter = (struct painter){
        .frames = { get_frame },
        .production = production,
        .artwork = artwork,
        .timeline = timeline,
        .stage = stage_for(arena, production, artwork),
    };
    painter->stage.only_progress = production->still ? timeline->moments[0].progress : NAN;
    painter->stage.adjustments = adjustments;
    return &painter->frames;
}

const struct model *painter_model(struct frames *painter, struct error *error)
{
    const struct painter *self = (const struct painter *)painter;
    float progress = self->timeline->moments[0].progress;
    keyframes_seek(self->stage.keyframes, progress);
    return self->production->effect->model(self->production->request->effect.fields, &self->stage, progress,
                                           error);
}
