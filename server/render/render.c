#include "render/render.h"

#include "base/blob.h"
#include "base/descriptor.h"
#include "base/memfile.h"
#include "render/pieces.h"

#include <string.h>
#include <unistd.h>

enum { SPARE_SLOT_BYTES = 128 << 20 };

struct render {
    struct arena *arena;
    struct production *production;
    struct take *take;
    bool planned; /* the take has the encoder's plan */
    struct buffer *piece;
};

/* The first part of a fit's file. The fitted pictures follow. */
struct fit_header {
    struct trade trade;
    struct adjustments adjustments;
};

static void drop_take(void *render)
{
    struct render *self = render;
    take_free(self->take);
    self->take = NULL;
    self->planned = false;
}

struct render *render_open(struct arena *arena, struct render_host *host, const struct order *order,
                           struct error *error)
{
    struct production *production = production_open(arena, host, order, error);
    if (!production || !budget_admit(production, error))
        return NULL;
    struct render *render = ARENA_NEW(arena, struct render);
    *render = (struct render){ .arena = arena, .production = production, .piece = buffer_new(arena) };
    arena_defer(arena, drop_take, render);
    return render;
}

bool render_is_still(const struct render *render)
{
    return render->production->still;
}

static bool fit_take(struct render *render, struct attempt *attempt, struct error *error)
{
    drop_take(render);
    render->take = budget_fit(render->production, attempt, error);
    return render->take;
}

int render_fit(struct render *render, struct attempt *attempt, struct pass_shape *shape, struct error *error)
{
    if (!fit_take(render, attempt, error))
        return -1;
    const struct take *take = render->take;
    const struct encoder *encoder = render->production->encoder;
    struct image frame = { take->encoding.clip.width, take->encoding.clip.height, NULL };
    *shape = (struct pass_shape){
        .frame_count = take->timeline.frame_count,
        .piece_count = take_piece_count(take),
        .relays = encoder->batch || (!encoder->piece && render->production->effect->draw),
        .draws_alone = !render->production->effect->draw,
        .batch = take_batch(take),
        .most_spare_slots = (int)GREATER(SPARE_SLOT_BYTES / image_size(&frame), 1),
        .most_ahead = painter_most_ahead(take->encoding.frames),
        .looks_back = encoder->looks_back,
        .reversible = !render->production->source_plays,
    };
    struct fit_header header = { take->trade, take->adjustments };
    struct bytes parts[1 + BINDING_MOST_PICTURES] = { BYTES_OF(header) };
    for (int i = 0; i < BINDING_MOST_PICTURES; i++)
        parts[1 + i] =
            (struct bytes){ take->artwork.pictures[i].pixels, image_size(&take->artwork.pictures[i]) };
    return memfile_of_parts(parts, COUNT_OF(parts), error);
}

bool render_adopt_fit(struct render *render, int fit_file, struct error *error)
{
    struct bytes rest, fitted[BINDING_MOST_PICTURES];
    drop_take(render);
    if (!blob_map_into(render->arena, fit_file, &rest, error))
        return false;
    const struct fit_header *header = (const struct fit_header *)memfile_next_part(&rest).data;
    for (int i = 0; i < BINDING_MOST_PICTURES; i++)
        fitted[i] = memfile_next_part(&rest);
    render->take = take_open(render->production, header->trade, fitted, error);
    if (!render->take)
        return false;
    /* Cleanups run newest first, and the take must go before the mapping that it borrows. */
    arena_defer(render->arena, drop_take, render);
    render->take->adjustments = header->adjustments;
    return true;
}

int render_plan(struct render *render, struct error *error)
{
    render->planned = take_plan(render->take, error);
    return render->planned ? memfile_of_parts(&render->take->encoding.plan, 1, error) : -1;
}

static bool adopt_plan(struct render *render, int plan_file, struct error *error)
{
    struct bytes parts;
    render->planned = blob_map_into(render->take->arena, plan_file, &parts, error);
    if (render->planned)
        render->take->encoding.plan = memfile_next_part(&parts);
    return render->planned;
}

bool render_draw_ahead(struct render *render, int index, struct error *error)
{
    return painter_draw_ahead(render->take->encoding.frames, index, error);
}

bool render_piece(struct render *render, int index, int plan_file, int pieces_file, struct error *error)
{
    render->piece->size = 0;
    if (!(render->planned || adopt_plan(render, plan_file, error)) ||
        !take_piece(render->take, index, render->piece, error))
        return false;
    return pieces_add(pieces_file, index, buffer_bytes(render->piece), error) &&
           render_limits_allow_result(&render->production->limits, descriptor_size(pieces_file), error);
}

bool render_open_slots(struct render *render, int slots_file, int count, struct error *error)
{
    return render->take->slots || take_open_slots(render->take, slots_file, count, error);
}

bool render_relay(struct render *render, int index, struct error *error)
{
    return take_relay(render->take, index, error);
}

static bool review(struct render *render, size_t size, struct attempt *attempt, bool *again,
                   struct error *error)
{
    return budget_review(render->take, size, attempt, again, error) &&
           (*again || render_limits_allow_result(&render->production->limits, size, error));
}

bool render_join(struct render *render, int pieces_file, int result_file, struct attempt *attempt,
                 struct join_outcome *outcome, struct error *error)
{
    struct take *take = render->take;
    struct arena *scratch = arena_new();
    struct splicer splicer = { pieces_file, buffer_new(scratch), false };
    const struct piece *pieces = pieces_list(scratch, pieces_file, take_piece_count(take),
                                             render->production->encoder->heading_size, error);
    size_t spliced_size = 0;
    take->encoding.splicer = &splicer;
    painter_collect_from(take->encoding.frames, take->slots);
    bool joined = pieces && take_join(take, pieces, result_file, error) &&
                  pieces_close(&splicer, &outcome->splice_count, &spliced_size, error);
    take->encoding.splicer = NULL;
    arena_free(scratch);
    /* Others may have drawn every frame, and the facts need what the effect had to adjust. */
    return joined && painter_bake(take->encoding.frames, error) &&
           review(render, descriptor_size(result_file) + spliced_size, attempt, &outcome->again, error);
}

bool render_alone(struct render *render, int result_file, struct error *error)
{
    struct attempt attempt = { 0 };
    for (bool again = true; again;) {
        if (ftruncate(result_file, 0) != 0 || lseek(result_file, 0, SEEK_SET) != 0)
            return error_set(error, ERROR_RENDER_FAILED, "The result cannot be written: %m.");
        if (!fit_take(render, &attempt, error) || !take_plan(render->take, error) ||
            !take_whole(render->take, &render->production->limits, result_file, error) ||
            !review(render, descriptor_size(result_file), &attempt, &again, error))
            return false;
    }
    return true;
}

struct render_facts render_facts(const struct render *render)
{
    const struct encoding *encoding = &render->take->encoding;
    return (struct render_facts){
        .format = render->production->request->format,
        .width = encoding->result_width,
        .height = encoding->result_height,
        .frame_count = encoding->clip.frame_count,
        .sheet_columns = encoding->sheet_columns,
        .adjustments = render->take->adjustments,
    };
}

void render_collect_times(struct render *render, double seconds[PHASE_COUNT])
{
    struct stopwatch *stopwatch = &render->production->stopwatch;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        seconds[phase] += stopwatch->seconds[phase];
    memset(stopwatch->seconds, 0, sizeof stopwatch->seconds);
}
