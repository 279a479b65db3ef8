/* Draws the frames of a timeline on demand: the effect, then the background under it. */
#pragma once

#include "render/artwork.h"
#include "render/timeline.h"

/* The arguments must last as long as the arena. The effect bakes when the first frame is asked for. */
struct frames *painter_new(struct arena *arena, struct production *production, struct artwork *artwork,
                           const struct timeline *timeline, struct adjustments *adjustments);

/* Draws a frame that is kept, on top of FRAMES_KEPT, until it is asked for. At most painter_most_ahead. */
bool painter_draw_ahead(struct frames *painter, int index, struct error *error);
int painter_most_ahead(const struct frames *painter);

/* Draws a frame into a slot of a memory file, for the painter of another process. */
bool painter_relay(struct frames *painter, int index, int slots_file, int slot, struct error *error);

/* How many slots memory allows; 0 if there is no drawing to share. */
int painter_most_slots(const struct frames *painter);

/* Where the slots are that the host's pauses name. */
void painter_collect_from(struct frames *painter, int slots_file);

/* The effect's mesh at the timeline's first moment, or NULL. */
const struct model *painter_model(struct frames *painter, struct error *error);
