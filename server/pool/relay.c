#include "pool/relay.h"

#include "base/macros.h"

/* Enough to go on drawing while the join is held up by its encoder. */
enum { SLOTS_PER_WORKER = 4 };

struct relay relay_new(int frame_count, int most_slots, int workers)
{
    int slot_count = LESSER(SLOTS_PER_WORKER * workers, RELAY_MOST_SLOTS);
    struct relay relay = { .frame_count = frame_count, .slot_count = CLAMP(most_slots, 0, slot_count) };
    for (int slot = 0; slot < relay.slot_count; slot++)
        relay.slots[slot].frame = -1;
    return relay;
}

void relay_want(struct relay *relay, int frame)
{
    if (frame < 0 || frame >= relay->frame_count)
        return;
    relay->wanted = frame;
    relay->next = GREATER(relay->next, frame + 1);
}

int relay_slot_of(const struct relay *relay, int frame)
{
    int slot = relay->slot_count ? frame % relay->slot_count : -1;
    return slot >= 0 && relay->slots[slot].frame == frame ? slot : -1;
}

bool relay_is_awaited(const struct relay *relay)
{
    int slot = relay_slot_of(relay, relay->wanted);
    return slot >= 0 && relay->slots[slot].drawing;
}

bool relay_has_room(const struct relay *relay)
{
    return relay->next > 0 && relay->next < LESSER(relay->frame_count, relay->wanted + relay->slot_count) &&
           !relay->slots[relay->next % relay->slot_count].drawing;
}

int relay_claim(struct relay *relay)
{
    int slot = relay->next % relay->slot_count;
    relay->slots[slot].frame = relay->next;
    relay->slots[slot].drawing = true;
    return relay->next++;
}

void relay_deliver(struct relay *relay, int frame)
{
    relay->slots[frame % relay->slot_count].drawing = false;
}
