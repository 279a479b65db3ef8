/* The hoses of a request as geometry, with what must stay the same through the whole animation. */
#pragma once

#include "curve/tube.h"
#include "effects/effect.h"
#include "effects/hose/params.h"

/* The distance from one rib of rubber to the next, in tube radii. */
#define RIB_LENGTH 0.46f

struct scene_hose {
    const struct hose *params;
    /* For the whole animation. */
    float natural_radius; /* for when the request gives none */
    float longest, thickest;
    struct tube_style style;
    int steady_segments; /* for a curve of one strand */
    int sides;
    /* At the moment last posed. */
    struct spine spine;
    float radius;
    float grown;     /* the length shown, over all strands */
    mat4s placement; /* from the curve's axes to the world's */
};

enum { MOST_MOMENTS = 97 };

struct scene {
    const struct hose_params *params;
    struct keyframes *keyframes;
    struct scene_hose hoses[MOST_HOSES];
    int hose_count;
    /* The progresses that stand for the whole animation, whatever its number of frames. */
    float moments[MOST_MOMENTS];
    int moment_count;
    /* Over the whole animation, in the world. */
    vec3s low, high; /* the bounds of the curves */
    float reach;     /* the furthest that any tube stands from its curve */
    float floor;     /* the least y of any tube */
    bool rotated;    /* some hose has a rotation */
    mat3s scatter;   /* the covariance of the curves' points, in an arbitrary unit */
};

/* Looks over the whole animation. Then call hose_scene_set_detail. */
void hose_scene_open(struct scene *scene, const struct hose_params *params, const struct stage *stage);

/* Seeks the keyframes and brings every hose up to date. */
void hose_scene_pose(struct scene *scene, float progress);

/* Settles rings and sides so that they stray by less than a pixel, of this size in world units. */
void hose_scene_set_detail(struct scene *scene, float pixel, bool for_export);

/* What there is of one strand at the moment. */
struct growth {
    float length;
    float radius; /* swells from nothing as the strand begins */
};

struct growth hose_scene_growth(const struct scene *scene, const struct scene_hose *hose,
                                const struct strand *strand);

/* Appends a strand's rings, in the curve's own axes. */
void hose_scene_add_rings(const struct scene *scene, const struct scene_hose *hose,
                          const struct strand *strand, struct buffer *rings);

/* The diameter of a sphere that holds everything. */
static inline float scene_size(const struct scene *scene)
{
    return glms_vec3_distance(scene->low, scene->high) + 2 * scene->reach;
}
