/* Draws the frames of a timeline on demand: the effect, then the background under it. */
#pragma once

#include "render/artwork.h"
#include "render/slots.h"
#include "render/timeline.h"

/* The arguments must last as long as the arena. The effect bakes when the first frame is asked for. */
struct frames *painter_new(struct arena *arena, struct production *production, struct artwork *artwork,
                           const struct timeline *timeline, struct adjustments *adjustments);

/* Draws a frame that is kept, on top of FRAMES_KEPT, until it is asked for. At most painter_most_ahead. */
bool painter_draw_ahead(struct frames *painter, int index, struct error *error);
int painter_most_ahead(const struct frames *painter);

/* Draws a frame into `out`, and keeps nothing. */
bool painter_draw_into(struct frames *painter, int index, struct image *out, struct error *error);

/* Where a frame lies when the host's pause says that it was relayed. It stays there until the next pause. */
void painter_collect_from(struct frames *painter, const struct slots *slots);

/* Bakes if no frame has been drawn yet. The effect's adjustments are known from then on. */
bool painter_bake(struct frames *painter, struct error *error);

/* The effect's mesh at the timeline's first moment, or NULL. */
const struct model *painter_model(struct frames *painter, struct error *error);
