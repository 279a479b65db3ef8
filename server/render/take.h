/* One way of shooting a production: a canvas size, a frame rate and a fidelity, ready to draw and encode. */
#pragma once

#include "render/painter.h"

/* What may differ between the takes of one production. Plain data. */
struct trade {
    struct size size; /* as in a request: 0 for a side that is left out */
    double fps;       /* 0 for the request's own timing */
    struct fidelity fidelity;
};

struct take {
    struct arena *arena;
    struct production *production;
    struct trade trade;
    struct artwork artwork;
    struct timeline timeline;
    struct adjustments adjustments;
    struct encoding encoding;
    struct slots *slots; /* NULL until they are opened */
};

/* The trade that gives the request exactly what it asks for. */
struct trade take_as_requested(const struct request *request);

/* Fits the pictures, or borrows `fitted` (see artwork_open). The caller frees the take; NULL on failure. */
struct take *take_open(struct production *production, struct trade trade, const struct bytes *fitted,
                       struct error *error);

/* Accepts NULL. */
void take_free(struct take *take);

/* The encoder's three steps; see encode/encoder.h. A piece of a batch needs that batch in its slots. */
bool take_plan(struct take *take, struct error *error);
bool take_piece(struct take *take, int index, struct buffer *piece, struct error *error);
bool take_join(struct take *take, const struct piece *pieces, int result_file, struct error *error);

/* Maps a file of slots, for take_relay to draw frames into. */
bool take_open_slots(struct take *take, int file, int count, struct error *error);
bool take_relay(struct take *take, int index, struct error *error);

/* Every piece of a planned take, and the join. Stops once the pieces are over `limits`, which may be NULL. */
bool take_whole(struct take *take, const struct render_limits *limits, int result_file, struct error *error);

/* One frame to one piece, unless the format has its own; to no piece if its `join` takes the frames itself.
 */
struct batch take_batch(const struct take *take);
int take_piece_count(const struct take *take);
