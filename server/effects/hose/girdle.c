#include "effects/hose/girdle.h"

#include <math.h>
#include <string.h>

/* Towards the key light, in view space. shaders/hose/studio.glsl has the same. */
#define KEY_LIGHT ((vec3s){ { -0.50f, 0.60f, 0.625f } })

/* How fast the cones towards the key light and along the reflection widen, per unit of distance. */
static const float KEY_SPREAD = 0.36f, MIRROR_SPREAD = 0.13f;

/* Optical depths per unit of the three sums. */
static const float AMBIENT_DEPTH = 0.5f, KEY_DEPTH = 1.5f, MIRROR_DEPTH = 1.9f;

/* Obstacles that are worked out together. */
enum { GROUP = 64 };

/* Of the directions, and of a quarter turn more, so that the cosines start a quarter of the way in. */
static const float SINES[GIRDLE_DIRECTIONS * 5 / 4] = {
    0,          0.258819f,  0.5f, 0.707107f,  0.866025f,  0.965926f,  1,     0.965926f,
    0.866025f,  0.707107f,  0.5f, 0.258819f,  0,          -0.258819f, -0.5f, -0.707107f,
    -0.866025f, -0.965926f, -1,   -0.965926f, -0.866025f, -0.707107f, -0.5f, -0.258819f,
    0,          0.258819f,  0.5f, 0.707107f,  0.866025f,  0.965926f,
};

/*
 * Points all round a station's surface. A way from its axis is measured once along `normal`, `binormal` and
 * `sight`, and how it looks from each point follows from that.
 */
struct probes {
    vec3s normal, binormal, sight;
    /* The reflected line of sight is `sight` plus this much of the point's own normal. */
    float bounce[GIRDLE_DIRECTIONS];
    /* How far the point is ahead of the axis, towards the key light and along the reflection. */
    float key_lead[GIRDLE_DIRECTIONS], mirror_lead[GIRDLE_DIRECTIONS];
};

static inline vec2s in_section(const struct probes *probes, vec3s way)
{
    return (vec2s){ { glms_vec3_dot(way, probes->normal), glms_vec3_dot(way, probes->binormal) } };
}

static inline float part_outwards(int direction, vec2s way)
{
    return way.x * SINES[direction + GIRDLE_DIRECTIONS / 4] + way.y * SINES[direction];
}

static inline void aim_probes(const struct station *station, struct probes *probes)
{
    probes->normal = station->at.normal;
    probes->binormal = glms_vec3_cross(station->at.tangent, station->at.normal);
    probes->sight = glms_vec3_negate(view_to_eye(station->at.position));
    vec2s sight = in_section(probes, probes->sight), light = in_section(probes, KEY_LIGHT);
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++) {
        float facing = part_outwards(i, sight);
        probes->bounce[i] = -2 * LESSER(facing, 0);
        probes->key_lead[i] = station->radius * part_outwards(i, light);
        probes->mirror_lead[i] = station->radius * fabsf(facing);
    }
}

/* Other stations as they look from the axis of the one in hand, laid out for vectors. */
struct obstacles {
    float x[GROUP], y[GROUP], z[GROUP],
        end_on[GROUP]; /* the way to each, and its part along that one's tube */
    float radius[GROUP], width[GROUP], area[GROUP], range2[GROUP];
    /* The rest follows from those. */
    float aside_x[GROUP], aside_y[GROUP], to_key[GROUP], ahead[GROUP]; /* the way again; see struct probes */
    float distance2[GROUP]; /* from a point of the surface that is level with the axis */
    float sink[GROUP];      /* it counts once it is this far outwards */
    float inverse_radius[GROUP], nearness[GROUP], softness[GROUP];
    float key_scale[GROUP],
        mirror_scale[GROUP]; /* 1 over the squared widths of the cones where they reach it */
};

static inline void take_obstacle(struct obstacles *group, int index, const struct station *from,
                                 const struct station *other)
{
    vec3s way = glms_vec3_sub(other->at.position, from->at.position);
    group->x[index] = way.x;
    group->y[index] = way.y;
    group->z[index] = way.z;
    group->end_on[index] = glms_vec3_dot(way, other->at.tangent);
    group->radius[index] = other->radius;
    group->width[index] = other->width;
    group->area[index] = other->area;
    group->range2[index] = other->range2;
}

/* An obstacle fades out towards the end of its range. */
static inline void sight_obstacle(struct obstacles *group, int i, float radius, const struct probes *probes)
{
    vec3s way = { { group->x[i], group->y[i], group->z[i] } };
    float apart2 = glms_vec3_norm2(way), apart = sqrtf(apart2), width = group->width[i];
    float softness = width * width / 4, broadside = 1 - glm_pow2(group->end_on[i]) / (apart2 + softness);
    group->area[i] *= CLAMP(1.5f * (1 - apart2 / group->range2[i]), 0, 1);
    group->aside_x[i] = glms_vec3_dot(way, probes->normal);
    group->aside_y[i] = glms_vec3_dot(way, probes->binormal);
    group->to_key[i] = glms_vec3_dot(way, KEY_LIGHT);
    group->ahead[i] = glms_vec3_dot(way, probes->sight);
    group->distance2[i] = apart2 + radius * radius;
    group->sink[i] = radius - 0.7f * LESSER(group->radius[i], radius);
    group->inverse_radius[i] = 1 / group->radius[i];
    group->nearness[i] = group->area[i] * sqrtf(GREATER(broadside, 0.1f)) / (apart + width);
    group->softness[i] = softness;
    group->key_scale[i] = 1 / glm_pow2(width + KEY_SPREAD * apart);
    group->mirror_scale[i] = 1 / glm_pow2(width + MIRROR_SPREAD * apart);
}

/* How much of a cone an obstacle fills, per unit of its area. */
static inline float cone_cover(float distance2, float along, float inverse_width2)
{
    float inside = GREATER(1 - (distance2 - along * along) * inverse_width2, 0);
    return along > 0 ? inside * inside * inverse_width2 : 0;
}

/* A tube's own neighbouring stations lie a whole radius below its surface, and so add nothing. */
static inline void add_obstacle(const struct obstacles *group, int k, float radius,
                                const struct probes *probes, struct girdle *restrict sums)
{
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++) {
        float outwards = part_outwards(i, (vec2s){ { group->aside_x[k], group->aside_y[k] } });
        float distance2 = group->distance2[k] - 2 * radius * outwards,
              height = GREATER(outwards - group->sink[k], 0);
        float above = group->area[k] * LESSER(height * group->inverse_radius[k], 1);
        float to_mirror = group->ahead[k] + probes->bounce[i] * outwards - probes->mirror_lead[i];
        sums->ambient[i] += group->nearness[k] * height / (distance2 + group->softness[k]);
        sums->key[i] +=
            above * cone_cover(distance2, group->to_key[k] - probes->key_lead[i], group->key_scale[k]);
        sums->mirror[i] += above * cone_cover(distance2, to_mirror, group->mirror_scale[k]);
    }
}

/* Close to exp(-depth), and quick to vectorise. */
static inline float transmission(float depth)
{
    return 1 / (1 + depth * (1 + depth * (0.5f + depth * 0.25f)));
}

/* The reflection turns twice as fast as the normal, so its samples are too far apart to be used sharp. */
static inline void soften(float *values)
{
    float padded[GIRDLE_DIRECTIONS + 2] = { values[GIRDLE_DIRECTIONS - 1],
                                            [GIRDLE_DIRECTIONS + 1] = values[0] };
    memcpy(padded + 1, values, sizeof(float) * GIRDLE_DIRECTIONS);
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++)
        values[i] = 0.27f * (padded[i] + padded[i + 2]) + 0.46f * padded[i + 1];
}

VECTORISED __attribute__((flatten)) void hose_girdle_measure(struct girdle *girdle,
                                                             const struct station *from,
                                                             const struct station *stations, const int *near,
                                                             int near_count)
{
    struct probes probes;
    struct obstacles group;
    struct girdle sums = { 0 };
    aim_probes(from, &probes);
    for (int first = 0; first < near_count; first += GROUP) {
        int count = LESSER(near_count - first, GROUP);
        for (int i = 0; i < count; i++)
            take_obstacle(&group, i, from, &stations[near[first + i]]);
        for (int i = 0; i < count; i++)
            sight_obstacle(&group, i, from->radius, &probes);
        for (int i = 0; i < count; i++)
            add_obstacle(&group, i, from->radius, &probes, &sums);
    }
    soften(sums.mirror);
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++) {
        girdle->ambient[i] = transmission(AMBIENT_DEPTH * sums.ambient[i]);
        girdle->key[i] = transmission(KEY_DEPTH * sums.key[i]);
        girdle->mirror[i] = transmission(MIRROR_DEPTH * sums.mirror[i]);
    }
}

void hose_girdle_open(struct girdle *girdle)
{
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++)
        girdle->ambient[i] = girdle->key[i] = girdle->mirror[i] = 1;
}

struct exposure hose_girdle_at(const struct girdle *girdle, float turns)
{
    float place = (turns - floorf(turns)) * GIRDLE_DIRECTIONS, share = place - floorf(place);
    int from = (int)place % GIRDLE_DIRECTIONS, to = (from + 1) % GIRDLE_DIRECTIONS;
    return (struct exposure){ glm_lerp(girdle->ambient[from], girdle->ambient[to], share),
                              glm_lerp(girdle->key[from], girdle->key[to], share),
                              glm_lerp(girdle->mirror[from], girdle->mirror[to], share) };
}

static void even_out(float *values, float share)
{
    float sum = 0;
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++)
        sum += values[i];
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++)
        values[i] = glm_lerp(values[i], sum / GIRDLE_DIRECTIONS, share);
}

void hose_girdle_even_out(struct girdle *girdle, float share)
{
    even_out(girdle->ambient, share);
    even_out(girdle->key, share);
    even_out(girdle->mirror, share);
}
