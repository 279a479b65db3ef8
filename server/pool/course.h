/*
 * Which frames each worker draws, where each frame is one piece. A worker that starts in a new place must
 * also draw the frame next to it, so workers go in pairs, from the two ends of a stretch until they meet:
 * that shares it evenly, however the cost of a frame varies, for one extra draw. Private to pool/.
 */
#pragma once

#include "pool/state.h"

/* The seat's own course if its next frame is free, or else a new one. No direction if none is worth taking.
 */
struct course course_choose(const struct pool *pool, const struct seat *seat, const struct task *task);

/* The frame to draw while the plan is awaited, after `drawn` others; -1 when that is enough. */
int course_frame_ahead(const struct pool *pool, struct course course, const struct task *task, int drawn);

/* Claims the next frames of the seat's course for one step, and returns how many; negative when going back.
 */
int course_claim(struct seat *seat, struct task *task);

/* Gives back those frames of the errand that the worker left undone. Returns how many it did. */
int course_settle(struct seat *seat, struct errand errand, int reported_done);
