/*
 * An order in, a file out. A pass has three steps, which processes share through memory files:
 *
 *   plan    one process decodes, fits and plans the encoding; the others adopt its plan
 *   frame   any process, once for each piece
 *   join    a process that has drawn a frame, and so knows what the effect had to adjust
 *
 * Only a byte budget can call for a second pass.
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

/* The order's bytes must last as long as the arena, and the render ends with it. */
struct render *render_open(struct arena *arena, struct render_host *host, const struct order *order,
                           struct error *error);

bool render_is_still(const struct render *render);

/* Returns a memory file for render_adopt, which the caller closes, or -1. */
int render_plan(struct render *render, struct attempt *attempt, int *piece_count, struct error *error);

bool render_adopt(struct render *render, int plan_file, struct error *error);

/* Adds one piece to the pass's file of pieces, which must be O_APPEND if processes share it. */
bool render_frame(struct render *render, int index, int pieces_file, struct error *error);

/* Writes the result into an empty file. If it sets `again`, that result is no good: plan another pass. */
bool render_join(struct render *render, int pieces_file, int result_file, struct attempt *attempt,
                 bool *again, struct error *error);

/* Every step of every pass in this process. */
bool render_alone(struct render *render, int result_file, struct error *error);

/* After a join. */
struct render_facts render_facts(const struct render *render);

/* Adds the time of each phase since the last call to `seconds`. */
void render_collect_times(struct render *render, double seconds[PHASE_COUNT]);
