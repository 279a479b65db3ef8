/*
 * An order in, a file out. A pass has four steps, which processes share through memory files:
 *
 *   fit     one process decodes and fits the pictures; the others adopt them
 *   plan    one process plans the encoding; meanwhile the others may draw ahead
 *   piece   any process, once for each piece, in any order
 *   join    one process
 *
 * Most formats have a piece for each frame, and the process that makes it draws what it needs. For the
 * others, processes relay frames to each other through slots: to the pieces of a batch, or to a join that
 * takes the frames. Only a byte budget can call for a second pass.
 */
#pragma once

#include "render/budget.h"

struct render;

/* Describes a finished file. Plain data. */
struct render_facts {
    enum format format;
    int width, height, frame_count;
    int sheet_columns; /* 0 unless it is a sheet */
    struct adjustments adjustments;
};

/* What it takes to share out the frames of a pass. Plain data. */
struct pass_shape {
    int frame_count, piece_count;
    bool relays;      /* its frames go through slots */
    bool draws_alone; /* frames are only decoded, and each process would decode all those before its own */
    struct batch batch;
    int most_spare_slots; /* beyond those of one batch */
    int most_ahead;       /* frames that one process may draw ahead */
    bool looks_back;      /* a piece needs the frame before its own too */
    bool reversible;      /* frames cost no more from last to first */
};

/* The order's bytes must last as long as the arena, and the render ends with it. */
struct render *render_open(struct arena *arena, struct render_host *host, const struct order *order,
                           struct error *error);

bool render_is_still(const struct render *render);

/* These two return a memory file for the later steps, which the caller closes, or -1. */
int render_fit(struct render *render, struct attempt *attempt, struct pass_shape *shape, struct error *error);
int render_plan(struct render *render, struct error *error);

bool render_adopt_fit(struct render *render, int fit_file, struct error *error);

/* Draws a frame that render_piece will soon need. */
bool render_draw_ahead(struct render *render, int index, struct error *error);

/* Adds one piece to the pass's file of pieces, which must be O_APPEND. */
bool render_piece(struct render *render, int index, int plan_file, int pieces_file, struct error *error);

/* For a pass that relays. Every process gives the same count, which holds at least one batch. */
bool render_open_slots(struct render *render, int slots_file, int count, struct error *error);

/* Draws a frame into its slot. */
bool render_relay(struct render *render, int index, struct error *error);

struct join_outcome {
    bool again;       /* the result is no good: run another pass */
    int splice_count; /* see blob_map_spliced; the source is the file of pieces */
};

/* Writes the result into an empty file, leaving its large parts where they lie. */
bool render_join(struct render *render, int pieces_file, int result_file, struct attempt *attempt,
                 struct join_outcome *outcome, struct error *error);

/* Every step of every pass in this process. The result has no splices. */
bool render_alone(struct render *render, int result_file, struct error *error);

/* After a join. */
struct render_facts render_facts(const struct render *render);

/* Adds the time of each phase since the last call to `seconds`. */
void render_collect_times(struct render *render, double seconds[PHASE_COUNT]);
