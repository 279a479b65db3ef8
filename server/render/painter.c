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

static bool bake(struct painter *painter, struct error *error)
{
    struct production *production = painter->production;
    struct render_host *host = production->host;
    stopwatch_switch(&production->stopwatch, PHASE_BAKE);
    if (!host->gl && !(host->gl = gl_open(host->arena, host->device, error)))
        return false;
    painter->stage.gl = host->gl;
    painter->state = arena_alloc(painter->stage.arena, production->effect->state_size);
    gl_reset_state();
    keyframes_seek(painter->stage.keyframes, 0);
    bool prepared = production->effect->prepare(painter->state, production->request->effect.fields,
                                                &painter->stage, error);
    return gl_check(host->gl, error) && prepared;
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

static bool paint(struct painter *painter, struct moment moment, struct image *out, struct error *error)
{
    struct production *production = painter->production;
    const struct effect *effect = production->effect;
    /* Baking first means that every process bakes on the same frame of an animated source. */
    if (effect->draw && !painter->state && !bake(painter, error))
        return false;
    stopwatch_switch(&production->stopwatch, PHASE_DRAW);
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

/* The kept frame that shows `moment`, or else an emptied one: the oldest if enough are in use, or a new one.
 */
static struct kept_frame *frame_for(struct painter *painter, struct moment moment)
{
    struct kept_frame *oldest = NULL, *unused = NULL;
    int used = 0;
    for (struct kept_frame *kept = painter->kept; kept < painter->kept + COUNT_OF(painter->kept); kept++) {
        if (kept->filled && kept->moment.progress == moment.progress &&
            kept->moment.source_frame == moment.source_frame)
            return kept;
        used += kept->last_use > 0;
        if (kept->last_use && (!oldest || kept->last_use < oldest->last_use))
            oldest = kept;
        if (!kept->last_use && !kept->filled)
            unused = kept;
    }
    struct kept_frame *emptied = used >= FRAMES_KEPT ? oldest : unused;
    *emptied = (struct kept_frame){ .moment = moment, .image = emptied->image };
    return emptied;
}

static bool fill_frame(struct painter *painter, struct kept_frame *kept, int index, struct error *error)
{
    struct render_host *host = painter->production->host;
    const struct stage *stage = &painter->stage;
    if (host->pause && !host->pause(host, (double)index / painter->timeline->frame_count))
        return error_set(error, ERROR_CANCELLED, "The render was cancelled.");
    return (kept->image.pixels ||
            image_new(stage->arena, stage->width, stage->height, &kept->image, error)) &&
           paint(painter, kept->moment, &kept->image, error);
}

static struct kept_frame *keep_frame(struct painter *painter, int index, struct error *error)
{
    struct moment moment = painter->timeline->moments[index];
    if (!painter->production->effect->draw)
        moment.progress = 0;
    struct kept_frame *kept = frame_for(painter, moment);
    if (!kept->filled) {
        enum phase before = stopwatch_switch(&painter->production->stopwatch, PHASE_WAIT);
        kept->filled = fill_frame(painter, kept, index, error);
        stopwatch_switch(&painter->production->stopwatch, before);
    }
    return kept->filled ? kept : NULL;
}

static const struct image *get_frame(struct frames *frames, int index, struct error *error)
{
    struct painter *painter = (struct painter *)frames;
    struct kept_frame *kept = keep_frame(painter, index, error);
    if (!kept)
        return NULL;
    kept->last_use = ++painter->uses;
    return &kept->image;
}

bool painter_draw_ahead(struct frames *painter, int index, struct error *error)
{
    return keep_frame((struct painter *)painter, index, error);
}

int painter_most_ahead(const struct frames *painter)
{
    const struct stage *stage = &((const struct painter *)painter)->stage;
    size_t fitting = AHEAD_BYTES / image_size(&(struct image){ stage->width, stage->height, NULL });
    return (int)CLAMP(fitting, FRAMES_KEPT, MOST_AHEAD);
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
