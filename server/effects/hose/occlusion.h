/*
 * How the tubes shade one another. Stations along the curves are both the obstacles and the places where
 * light is measured, and their number is bounded, so the cost is too.
 */
#pragma once

#include "effects/hose/camera.h"

/* Towards the key light, in view space. shaders/hose/studio.glsl has the same. */
#define KEY_LIGHT ((vec3s){ { -0.50f, 0.60f, 0.625f } })

/* Each from 0, hidden, to 1, in the open. */
struct exposure {
    float ambient, key, mirror;
};

struct occlusion;

struct occlusion *hose_occlusion_new(struct arena *arena, const struct scene *scene);

/* The scene must be posed. */
void hose_occlusion_measure(struct occlusion *occlusion, const struct scene *scene, const struct view *view);

enum { OCCLUSION_DIRECTIONS = 24 };

/* Exposure all round one place on a tube, starting from the node's normal. */
struct girdle {
    float ambient[OCCLUSION_DIRECTIONS], key[OCCLUSION_DIRECTIONS], mirror[OCCLUSION_DIRECTIONS];
};

void hose_occlusion_girdle(const struct occlusion *occlusion, int hose, int strand, float share_of_strand,
                           struct girdle *girdle);

/* Whether a stretch of a strand, between two shares of its length, runs into a tube that comes before it. */
bool hose_occlusion_pierces(const struct occlusion *occlusion, int hose, int strand, float from_share,
                            float to_share);

/* `turns` is the share of the way round, of any size or sign. */
struct exposure hose_girdle_at(const struct girdle *girdle, float turns);

/* Blends a girdle towards its mean, as where a surface closes in on the axis. */
void hose_girdle_even_out(struct girdle *girdle, float share);
