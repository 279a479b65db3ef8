/*
 * How the tubes shade one another. Stations along the curves are both the obstacles and the places where
 * light is measured, and their number is bounded, so the cost is too.
 */
#pragma once

#include "effects/hose/girdle.h"

struct occlusion;

struct occlusion *hose_occlusion_new(struct arena *arena, const struct scene *scene);

/* The scene must be posed. */
void hose_occlusion_measure(struct occlusion *occlusion, const struct scene *scene, const struct view *view);

void hose_occlusion_girdle(const struct occlusion *occlusion, int hose, int strand, float share_of_strand,
                           struct girdle *girdle);

/* Whether a stretch of a strand, between two shares of its length, runs into a tube that comes before it. */
bool hose_occlusion_pierces(const struct occlusion *occlusion, int hose, int strand, float from_share,
                            float to_share);
