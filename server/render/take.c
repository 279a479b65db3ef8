#include "render/take.h"

#include "base/descriptor.h"
#include "base/memfile.h"
#include "encode/glb.h"

#include <fcntl.h>

struct trade take_as_requested(const struct request *request)
{
    return (struct trade){ .size = { request->width, request->height },
                           .fidelity.quality = request->quality };
}

/* What the request cannot have as it asked, apart from what the effect and the encoder find. */
static void note_adjustments(struct take *take)
{
    const struct production *production = take->production;
    const struct request *request = production->request;
    bool own_timing = production->source_plays && timeline_may_follow_source(request) && take->trade.fps == 0;
    if (own_timing && request->fps != REQUEST_DEFAULT_FPS && !production->encoder->fixed_rate)
        adjustments_add(&take->adjustments, "fps=the source's (give a duration to change it)");
    else if (!production->still && take->trade.fps == 0 && take->timeline.fps < request->fps)
        adjustments_add(&take->adjustments, "fps=%g (the format's ceiling)", take->timeline.fps);
    for (int slot = 0; slot < production->binding->picture_count; slot++) {
        const struct picture_info *picture = picture_info(production->pictures[slot]);
        if (picture != production->source && picture->frame_count > 1)
            adjustments_add(&take->adjustments, "%s=first frame (only the source plays)",
                            production->binding->pictures[slot].pointer + 1);
    }
}

static bool always_opaque(const struct take *take)
{
    const struct production *production = take->production;
    if (take->artwork.under.pixels && image_is_opaque(&take->artwork.under))
        return true;
    return !production->effect->draw && !production->source_plays &&
           image_is_opaque(&take->artwork.pictures[production->request->source.slot]);
}

static struct encoding encoding_for(struct take *take)
{
    struct size canvas = take->artwork.layout.canvas;
    return (struct encoding){
        .arena = take->arena,
        .clip = {
            .width = canvas.width,
            .height = canvas.height,
            .frame_count = take->timeline.frame_count,
            .starts = take->timeline.starts,
            .fps = take->timeline.fps,
            .plays = take->production->request->plays,
            .opaque = always_opaque(take),
            .source_plays = take->production->source_plays,
            .fidelity = take->trade.fidelity,
        },
        .frames = painter_new(take->arena, take->production, &take->artwork, &take->timeline, &take->adjustments),
        .adjustments = &take->adjustments,
        .result_width = canvas.width,
        .result_height = canvas.height,
    };
}

struct take *take_open(struct production *production, struct trade trade, const struct bytes *fitted,
                       struct error *error)
{
    struct arena *arena = arena_new();
    struct take *take = ARENA_NEW(arena, struct take);
    *take =
        (struct take){ .arena = arena,
                       .production = production,
                       .trade = trade,
                       .timeline = timeline_new(arena, production->request, production->source, trade.fps) };
    const struct picture_info *followed =
        production->effect->source_use == SOURCE_FITTED ? production->source : NULL;
    struct layout layout = layout_canvas(production->request, trade.size, followed, production->still);
    if (!render_limits_allow(&production->limits, layout.canvas.width, layout.canvas.height,
                             take->timeline.frame_count, error) ||
        !artwork_open(arena, &take->artwork, production, layout, take->timeline.moments[0].source_frame,
                      fitted, error)) {
        arena_free(arena);
        return NULL;
    }
    take->encoding = encoding_for(take);
    note_adjustments(take);
    return take;
}

void take_free(struct take *take)
{
    if (take)
        arena_free(take->arena);
}

bool take_plan(struct take *take, struct error *error)
{
    const struct encoder *encoder = take->production->encoder;
    struct buffer *plan = buffer_new(take->arena);
    enum phase before = stopwatch_switch(&take->production->stopwatch, PHASE_ENCODE);
    bool ok = !encoder->plan || encoder->plan(&take->encoding, plan, error);
    stopwatch_switch(&take->production->stopwatch, before);
    take->encoding.plan = buffer_bytes(plan);
    return ok;
}

struct batch take_batch(const struct take *take)
{
    const struct encoder *encoder = take->production->encoder;
    return encoder->batch ? encoder->batch(&take->encoding.clip)
                          : (struct batch){ 1, encoder->piece != NULL };
}

int take_piece_count(const struct take *take)
{
    struct batch batch = take_batch(take);
    return (take->timeline.frame_count + batch.frames - 1) / batch.frames * batch.pieces;
}

bool take_open_slots(struct take *take, int file, int count, struct error *error)
{
    take->slots = slots_open(take->arena, file, count, take->artwork.layout.canvas, error);
    return take->slots;
}

bool take_relay(struct take *take, int index, struct error *error)
{
    struct image slot = slots_write(take->slots, index);
    return painter_draw_into(take->encoding.frames, index, &slot, error);
}

static void show_batch(struct take *take, int piece)
{
    struct batch batch = take_batch(take);
    if (!take->encoding.batch)
        take->encoding.batch = ARENA_ARRAY(take->arena, struct image, batch.frames);
    struct batch_reach reach = batch_reach(batch, take->timeline.frame_count, piece);
    for (int index = reach.first; index < reach.end; index++)
        take->encoding.batch[index - reach.first] = slots_read(take->slots, index);
}

bool take_piece(struct take *take, int index, struct buffer *piece, struct error *error)
{
    const struct encoder *encoder = take->production->encoder;
    if (encoder->batch)
        show_batch(take, index);
    enum phase before = stopwatch_switch(&take->production->stopwatch, PHASE_ENCODE);
    bool ok = encoder->piece(&take->encoding, index, piece, error);
    stopwatch_switch(&take->production->stopwatch, before);
    return ok;
}

static bool write_model(struct take *take, FILE *out, struct error *error)
{
    const struct model *model = painter_model(take->encoding.frames, error);
    return model && glb_write(model, out, error);
}

bool take_join(struct take *take, const struct piece *pieces, int result_file, struct error *error)
{
    int own = fcntl(result_file, F_DUPFD_CLOEXEC, 0);
    FILE *out = own < 0 ? NULL : fdopen(own, "w+");
    if (!out) {
        descriptor_close(&own);
        return error_set(error, ERROR_RENDER_FAILED, "The result cannot be written: %m.");
    }
    const struct encoder *encoder = take->production->encoder;
    enum phase before = stopwatch_switch(&take->production->stopwatch, PHASE_ENCODE);
    bool ok =
        encoder->join ? encoder->join(&take->encoding, pieces, out, error) : write_model(take, out, error);
    stopwatch_switch(&take->production->stopwatch, before);
    ok = ok && ((fflush(out) == 0 && !ferror(out)) ||
                error_set(error, ERROR_RENDER_FAILED, "The result cannot be written: %m."));
    fclose(out);
    return ok;
}

static bool open_own_slots(struct take *take, struct error *error)
{
    int file = memfile_new(error);
    bool opened = file >= 0 && take_open_slots(take, file, take_batch(take).frames, error);
    descriptor_close(&file);
    return opened;
}

/* Draws the frames of a batch, if this is its first piece. */
static bool relay_to_self(struct take *take, int piece, struct error *error)
{
    struct batch batch = take_batch(take);
    if (!take->production->encoder->batch || piece % batch.pieces != 0)
        return true;
    struct batch_reach reach = batch_reach(batch, take->timeline.frame_count, piece);
    bool ok = take->slots || open_own_slots(take, error);
    for (int index = reach.first; ok && index < reach.end; index++)
        ok = take_relay(take, index, error);
    return ok;
}

bool take_whole(struct take *take, const struct render_limits *limits, int result_file, struct error *error)
{
    int count = take_piece_count(take);
    struct piece *pieces = ARENA_ARRAY(take->arena, struct piece, count);
    size_t size = 0;
    for (int index = 0; index < count; index++) {
        struct buffer *piece = buffer_new(take->arena);
        if (!relay_to_self(take, index, error) || !take_piece(take, index, piece, error))
            return false;
        pieces[index] = encoder_piece_of(take->production->encoder, buffer_bytes(piece));
        size += piece->size;
        if (limits && !render_limits_allow_result(limits, size, error))
            return false;
    }
    return take_join(take, pieces, result_file, error);
}
