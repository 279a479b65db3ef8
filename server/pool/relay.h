/*
 * A video takes its frames in order, during the join, and a sheet's pieces each need a whole row of frames.
 * So any worker draws the next few into the slots of a memory file. This keeps the books of those slots.
 * Private to pool/.
 */
#pragma once

#include "render/render.h"

struct relay_slot {
    int frame;
    bool drawing;
    int pieces_left; /* that will read it */
};

/* Zero-initialise for no relay. */
struct relay {
    int frame_count, slot_count;
    struct batch batch;
    bool has_one_drawer;
    int wanted;     /* the frame that the join last asked for */
    int next;       /* the first frame that nobody has been given */
    int next_piece; /* the same for pieces */
    struct relay_slot *slots;
};

/* No relay, for a pass that does not need one. */
struct relay relay_new(const struct pass_shape *shape, int workers);
void relay_free(struct relay *relay);

/* How many of the next frames have a free slot, up to `most`. */
int relay_room(const struct relay *relay, int most);

static inline bool relay_has_room(const struct relay *relay)
{
    return relay_room(relay, 1) > 0;
}

/* Whether the spare slots could hold all the frames that are left. */
bool relay_is_ending(const struct relay *relay);

/* Returns the next frame, and reserves its slot. */
int relay_claim(struct relay *relay);

/* A lone drawer may also have drawn the frames after its own, as far as there was room. */
void relay_deliver(struct relay *relay, int frame, int count);

/* For a join that takes the frames. It draws the one that it wants if no slot has it or is getting it. */
void relay_want(struct relay *relay, int frame);
bool relay_holds_wanted(const struct relay *relay);
bool relay_is_awaited(const struct relay *relay);

/* For pieces, which are given out in order, once the frames of their batch are all there. */
bool relay_has_piece(const struct relay *relay);
int relay_claim_piece(struct relay *relay);
void relay_finish_piece(struct relay *relay, int piece);
