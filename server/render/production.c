#include "render/production.h"

static bool open_pictures(struct arena *arena, struct production *production, const struct order *order,
                          struct error *error)
{
    for (int slot = 0; slot < production->binding->picture_count; slot++) {
        production->pictures[slot] =
            picture_open(arena, order->pictures[slot], order->limits.max_source_pixels, error);
        if (!production->pictures[slot]) {
            error_locate(error, production->binding->pictures[slot].pointer);
            return false;
        }
    }
    return true;
}

struct production *production_open(struct arena *arena, struct render_host *host, const struct order *order,
                                   struct error *error)
{
    struct bind_input input = { .body = json_parse_resolved(arena, order->request, error) };
    struct binding *binding = input.body ? bind_request(arena, &request_schema, input, error) : NULL;
    if (!binding)
        return NULL;
    const struct request *request = binding->fields;
    struct production *production = ARENA_NEW(arena, struct production);
    *production = (struct production){
        .host = host,
        .limits = order->limits,
        .binding = binding,
        .request = request,
        .effect = request_effect(request),
        .encoder = encoder_for(request->format),
    };
    stopwatch_switch(&production->stopwatch, PHASE_DECODE);
    if (!open_pictures(arena, production, order, error))
        return NULL;
    stopwatch_switch(&production->stopwatch, PHASE_WAIT);
    production->source =
        request->source.name ? picture_info(production->pictures[request->source.slot]) : NULL;
    bool animated = production->source && production->source->frame_count > 1;
    production->still = request_makes_still(request, animated);
    production->source_plays = animated && !production->still;
    return production;
}

bool production_read(struct production *production, int slot, int frame, const struct placement *placement,
                     struct image *canvas, struct error *error)
{
    enum phase before = stopwatch_switch(&production->stopwatch, PHASE_DECODE);
    bool ok = picture_read(production->pictures[slot], frame, placement, canvas, error);
    stopwatch_switch(&production->stopwatch, before);
    if (!ok)
        error_locate(error, production->binding->pictures[slot].pointer);
    return ok;
}
