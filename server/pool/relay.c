#include "pool/relay.h"

#include <stdlib.h>

/* Enough to go on drawing while the frames before are being read. */
enum { SLOTS_PER_HELPER = 4 };

struct relay relay_new(const struct pass_shape *shape, int workers)
{
    if (!shape->relays)
        return (struct relay){ 0 };
    int spare = CLAMP(shape->most_spare_slots, 0, SLOTS_PER_HELPER * (workers - 1));
    struct relay relay = { .frame_count = shape->frame_count,
                           .slot_count = shape->batch.frames + spare,
                           .batch = shape->batch,
                           .has_one_drawer = shape->draws_alone || workers == 1,
                           .next = shape->batch.pieces == 0 /* the join draws its first frame */ };
    relay.slots = arena_require(calloc((size_t)relay.slot_count, sizeof *relay.slots));
    for (int slot = 0; slot < relay.slot_count; slot++)
        relay.slots[slot].frame = -1;
    return relay;
}

void relay_free(struct relay *relay)
{
    free(relay->slots);
    *relay = (struct relay){ 0 };
}

static struct relay_slot *slot_of(const struct relay *relay, int frame)
{
    return &relay->slots[frame % relay->slot_count];
}

static bool has_free_slot(const struct relay *relay, int frame)
{
    if (frame >= relay->frame_count || slot_of(relay, frame)->drawing)
        return false;
    return relay->batch.pieces ? slot_of(relay, frame)->pieces_left == 0
                               : frame - relay->wanted < relay->slot_count;
}

int relay_room(const struct relay *relay, int most)
{
    int room = 0;
    while (room < LESSER(most, relay->slot_count) && has_free_slot(relay, relay->next + room))
        room++;
    return room;
}

bool relay_is_ending(const struct relay *relay)
{
    return relay->frame_count - relay->next <= relay->slot_count - relay->batch.frames;
}

int relay_claim(struct relay *relay)
{
    *slot_of(relay, relay->next) = (struct relay_slot){ relay->next, true, relay->batch.pieces };
    return relay->next++;
}

void relay_deliver(struct relay *relay, int frame, int count)
{
    slot_of(relay, frame)->drawing = false;
    for (int i = 1; i < count && relay_has_room(relay); i++)
        slot_of(relay, relay_claim(relay))->drawing = false;
}

void relay_want(struct relay *relay, int frame)
{
    if (frame < 0 || frame >= relay->frame_count)
        return;
    relay->wanted = frame;
    relay->next = GREATER(relay->next, frame + 1);
}

bool relay_holds_wanted(const struct relay *relay)
{
    return relay->slots && slot_of(relay, relay->wanted)->frame == relay->wanted;
}

bool relay_is_awaited(const struct relay *relay)
{
    return relay_holds_wanted(relay) && slot_of(relay, relay->wanted)->drawing;
}

bool relay_has_piece(const struct relay *relay)
{
    if (relay->batch.pieces == 0)
        return false;
    struct batch_reach reach = batch_reach(relay->batch, relay->frame_count, relay->next_piece);
    bool drawn = reach.first < reach.end && reach.end <= relay->next;
    for (int frame = reach.first; drawn && frame < reach.end; frame++)
        drawn = !slot_of(relay, frame)->drawing;
    return drawn;
}

int relay_claim_piece(struct relay *relay)
{
    return relay->next_piece++;
}

void relay_finish_piece(struct relay *relay, int piece)
{
    struct batch_reach reach = batch_reach(relay->batch, relay->frame_count, piece);
    for (int frame = reach.first; frame < reach.end; frame++)
        slot_of(relay, frame)->pieces_left--;
}
