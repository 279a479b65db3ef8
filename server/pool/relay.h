/*
 * A video or a sheet takes its frames in order, during the join. Other workers draw the next few meanwhile,
 * into the slots of a memory file, and so does the joining worker while the one that it needs is on its way.
 * This keeps the books of those slots. Private to pool/.
 */
#pragma once

#include <stdbool.h>

enum { RELAY_MOST_SLOTS = 64 };

/* Zero-initialise for no relay. */
struct relay {
    int frame_count, slot_count;
    int wanted; /* the frame that the join last asked for */
    int next;   /* the first that nobody has been given; 0 until the join asks */
    struct {
        int frame;
        bool drawing;
    } slots[RELAY_MOST_SLOTS];
};

/* `most_slots` is what memory allows. */
struct relay relay_new(int frame_count, int most_slots, int workers);

void relay_want(struct relay *relay, int frame);

/* Whether the wanted frame is still being drawn. */
bool relay_is_awaited(const struct relay *relay);

/* The slot that has this frame, or is getting it; -1 for none. */
int relay_slot_of(const struct relay *relay, int frame);

bool relay_has_room(const struct relay *relay);

/* Returns the next frame, and reserves its slot until relay_deliver. */
int relay_claim(struct relay *relay);
void relay_deliver(struct relay *relay, int frame);
