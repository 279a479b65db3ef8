#include "effects/hose/occlusion.h"

#include <math.h>
#include <string.h>

/* Stations stand a radius apart while the budget lasts. A hose of very many strands casts no self-shadow. */
enum { STATION_BUDGET = 320, MOST_STRANDS = 256, MOST_STATIONS = STATION_BUDGET + 3 * MOST_STRANDS };

/* An obstacle is felt within this many of its radii, or of its lengths if that is further. */
static const float RANGE_RADII = 10, RANGE_LENGTHS = 4;

/* How fast the cones towards the key light and along the reflection widen, per unit of distance. */
static const float KEY_SPREAD = 0.36f, MIRROR_SPREAD = 0.13f;

/* Optical depths per unit of the three sums. */
static const float AMBIENT_DEPTH = 0.5f, KEY_DEPTH = 1.5f, MIRROR_DEPTH = 1.9f;

/* Radii. A station that lies nearer than this to another's axis is taken for its neighbour on the tube. */
static const float NEIGHBOUR_OFFSET = 0.6f;

/* The stations of one strand. */
struct run {
    int first, count;
};

/* In view space. */
struct station {
    struct node at;
    float radius;
    float width;  /* of its shadow; more than the radius where stations are far apart, so that they merge */
    float area;   /* of its outline; 0 for one that has not grown or that shines */
    float range2; /* the square of the distance within which it is felt */
    int lit;      /* whether its girdle is wanted; an int leaves no padding to compare */
};

struct occlusion {
    struct run runs[MOST_STRANDS];
    int first_run[MOST_HOSES]; /* -1 for a hose that takes no part */
    int station_count;
    struct station stations[MOST_STATIONS], last_stations[MOST_STATIONS];
    /* The stations' places and squared ranges again, laid out for the search for neighbours. */
    float x[MOST_STATIONS], y[MOST_STATIONS], z[MOST_STATIONS], range2[MOST_STATIONS];
    struct girdle girdles[MOST_STATIONS];
    bool pierces[MOST_STATIONS];
    float cosines[OCCLUSION_DIRECTIONS], sines[OCCLUSION_DIRECTIONS];
};

/* A curve of one strand may be keyframed, and is divided by its greatest length. */
static void allot_stations(struct occlusion *occlusion, const struct scene *scene)
{
    float total = 0;
    for (int i = 0; i < scene->hose_count; i++)
        total += scene->hoses[i].longest;
    int run_count = 0;
    for (int i = 0; i < scene->hose_count; i++) {
        const struct scene_hose *hose = &scene->hoses[i];
        int strand_count = GREATER(hose->spine.strand_count, 1);
        bool takes_part = run_count + strand_count <= MOST_STRANDS && hose->params->material != MATERIAL_NEON;
        occlusion->first_run[i] = takes_part ? run_count : -1;
        for (int strand = 0; strand < strand_count && takes_part; strand++) {
            float length = strand_count > 1 ? hose->spine.strands[strand].length : hose->longest;
            int count = 2 + (int)(length / fmaxf(hose->thickest, total / STATION_BUDGET));
            occlusion->runs[run_count++] = (struct run){ occlusion->station_count, count };
            occlusion->station_count += count;
        }
    }
}

struct occlusion *hose_occlusion_new(struct arena *arena, const struct scene *scene)
{
    struct occlusion *occlusion = ARENA_NEW(arena, struct occlusion);
    allot_stations(occlusion, scene);
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++) {
        occlusion->cosines[i] = cosf(2 * GLM_PIf * i / OCCLUSION_DIRECTIONS);
        occlusion->sines[i] = sinf(2 * GLM_PIf * i / OCCLUSION_DIRECTIONS);
    }
    return occlusion;
}

static void place_run(struct occlusion *occlusion, struct run run, const struct strand *strand,
                      struct growth growth, const struct view *view, const mat4s *to_view)
{
    float step = strand->length / (run.count - 1), radius = growth.radius * view->scale;
    for (int i = 0; i < run.count; i++) {
        float distance = step * i, spacing = step * view->scale;
        float covered = fminf(distance + step / 2, growth.length) - fmaxf(distance - step / 2, 0);
        struct station *station = &occlusion->stations[run.first + i];
        *station = (struct station){ .at = hose_view_node(view, to_view, spine_at(strand, distance)),
                                     .radius = radius,
                                     .width = fmaxf(1.3f * radius, 1.05f * spacing),
                                     .area = 2 * radius * fmaxf(covered, 0) * view->scale,
                                     .lit = distance <= growth.length + step && radius > 0 };
        float range = station->area > 0 ? fmaxf(RANGE_RADII * radius, RANGE_LENGTHS * spacing) : 0;
        station->range2 = range * range;
    }
}

static void place_stations(struct occlusion *occlusion, const struct scene *scene, const struct view *view)
{
    for (int i = 0; i < occlusion->station_count; i++) {
        occlusion->last_stations[i] = occlusion->stations[i];
        occlusion->stations[i] = (struct station){ 0 };
    }
    for (int i = 0; i < scene->hose_count; i++) {
        const struct scene_hose *hose = &scene->hoses[i];
        mat4s to_view = glms_mat4_mul(view->from_world, hose->placement);
        for (int k = 0; k < hose->spine.strand_count && occlusion->first_run[i] >= 0; k++) {
            const struct strand *strand = &hose->spine.strands[k];
            place_run(occlusion, occlusion->runs[occlusion->first_run[i] + k], strand,
                      hose_scene_growth(scene, hose, strand), view, &to_view);
        }
    }
    for (int i = 0; i < occlusion->station_count; i++) {
        occlusion->x[i] = occlusion->stations[i].at.position.x;
        occlusion->y[i] = occlusion->stations[i].at.position.y;
        occlusion->z[i] = occlusion->stations[i].at.position.z;
        occlusion->range2[i] = occlusion->stations[i].range2;
    }
}

/*
 * Points all round a station's surface. A way from its axis is measured once along `normal`, `binormal` and
 * `sight`, and how it looks from each point follows from that.
 */
struct probes {
    vec3s normal, binormal, sight;
    /* The reflected line of sight is `sight` plus this much of the point's own normal. */
    float bounce[OCCLUSION_DIRECTIONS];
    /* How far the point is ahead of the axis, towards the key light and along the reflection. */
    float key_lead[OCCLUSION_DIRECTIONS], mirror_lead[OCCLUSION_DIRECTIONS];
};

static inline vec2s in_section(const struct probes *probes, vec3s way)
{
    return (vec2s){ { glms_vec3_dot(way, probes->normal), glms_vec3_dot(way, probes->binormal) } };
}

static inline float part_outwards(const struct occlusion *occlusion, int direction, vec2s way)
{
    return way.x * occlusion->cosines[direction] + way.y * occlusion->sines[direction];
}

static inline void aim_probes(const struct occlusion *occlusion, const struct station *station,
                              struct probes *probes)
{
    probes->normal = station->at.normal;
    probes->binormal = glms_vec3_cross(station->at.tangent, station->at.normal);
    probes->sight = glms_vec3_negate(view_to_eye(station->at.position));
    vec2s sight = in_section(probes, probes->sight), light = in_section(probes, KEY_LIGHT);
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++) {
        float facing = part_outwards(occlusion, i, sight);
        probes->bounce[i] = -2 * LESSER(facing, 0);
        probes->key_lead[i] = station->radius * part_outwards(occlusion, i, light);
        probes->mirror_lead[i] = station->radius * fabsf(facing);
    }
}

/* How much of a cone an obstacle fills, per unit of its area. */
static inline float cone_cover(float distance2, float along, float inverse_width2)
{
    float inside = GREATER(1 - (distance2 - along * along) * inverse_width2, 0);
    return along > 0 ? inside * inside * inverse_width2 : 0;
}

/* A tube's own neighbouring stations lie a whole radius below its surface, and so add nothing. */
static inline __attribute__((always_inline)) void
add_obstacle(const struct occlusion *occlusion, const struct station *from, const struct probes *probes,
             const struct station *obstacle, float weight, struct girdle *restrict sums)
{
    vec3s way = glms_vec3_sub(obstacle->at.position, from->at.position);
    float apart = glms_vec3_norm(way), radius = from->radius, area = obstacle->area * weight;
    float end_on = glms_vec3_dot(way, obstacle->at.tangent), softness = obstacle->width * obstacle->width / 4;
    float broadside = area * sqrtf(GREATER(1 - end_on * end_on / (apart * apart + softness), 0.1f));
    float key_width = obstacle->width + KEY_SPREAD * apart,
          mirror_width = obstacle->width + MIRROR_SPREAD * apart;
    float key_scale = 1 / (key_width * key_width), mirror_scale = 1 / (mirror_width * mirror_width);
    float sink = radius - 0.7f * LESSER(obstacle->radius, radius), inverse_radius = 1 / obstacle->radius;
    float nearby = broadside / (apart + obstacle->width), across2 = apart * apart + radius * radius;
    float to_key = glms_vec3_dot(way, KEY_LIGHT), ahead = glms_vec3_dot(way, probes->sight);
    vec2s aside = in_section(probes, way);
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++) {
        float outwards = part_outwards(occlusion, i, aside), distance2 = across2 - 2 * radius * outwards;
        float height = GREATER(outwards - sink, 0), above = area * LESSER(height * inverse_radius, 1);
        float to_mirror = ahead + probes->bounce[i] * outwards - probes->mirror_lead[i];
        sums->ambient[i] += nearby * height / (distance2 + softness);
        sums->key[i] += above * cone_cover(distance2, to_key - probes->key_lead[i], key_scale);
        sums->mirror[i] += above * cone_cover(distance2, to_mirror, mirror_scale);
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
    float padded[OCCLUSION_DIRECTIONS + 2] = { values[OCCLUSION_DIRECTIONS - 1],
                                               [OCCLUSION_DIRECTIONS + 1] = values[0] };
    memcpy(padded + 1, values, sizeof(float) * OCCLUSION_DIRECTIONS);
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++)
        values[i] = 0.27f * (padded[i] + padded[i + 2]) + 0.46f * padded[i + 1];
}

/* Lists the stations that are felt at a place. `room` is each one's squared range less its squared distance.
 */
static inline __attribute__((always_inline)) int find_near(const struct occlusion *occlusion, vec3s from,
                                                           float *restrict room, int *restrict near)
{
    for (int i = 0; i < occlusion->station_count; i++) {
        float x = occlusion->x[i] - from.x, y = occlusion->y[i] - from.y, z = occlusion->z[i] - from.z;
        room[i] = occlusion->range2[i] - (x * x + y * y + z * z);
    }
    int count = 0;
    for (int i = 0; i < occlusion->station_count; i++) {
        near[count] = i;
        count += room[i] > 0;
    }
    return count;
}

static inline bool runs_into(const struct station *station, const struct station *other)
{
    vec3s way = glms_vec3_sub(other->at.position, station->at.position);
    float apart2 = glms_vec3_norm2(way), ahead = glms_vec3_dot(way, station->at.tangent);
    return apart2 < glm_pow2(station->radius + other->radius) &&
           apart2 - ahead * ahead > glm_pow2(NEIGHBOUR_OFFSET * station->radius);
}

VECTORISED static void measure_station(struct occlusion *occlusion, int index)
{
    const struct station *station = &occlusion->stations[index];
    bool pierces = false;
    float room[MOST_STATIONS];
    int near[MOST_STATIONS], near_count = find_near(occlusion, station->at.position, room, near);
    struct probes probes;
    struct girdle sums = { 0 }, *girdle = &occlusion->girdles[index];
    aim_probes(occlusion, station, &probes);
    for (const int *i = near; i < near + near_count; i++) {
        const struct station *obstacle = &occlusion->stations[*i];
        add_obstacle(occlusion, station, &probes, obstacle,
                     LESSER(1.5f * room[*i] / occlusion->range2[*i], 1), &sums);
        pierces |= *i < index && runs_into(station, obstacle);
    }
    occlusion->pierces[index] = pierces;
    soften(sums.mirror);
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++) {
        girdle->ambient[i] = transmission(AMBIENT_DEPTH * sums.ambient[i]);
        girdle->key[i] = transmission(KEY_DEPTH * sums.key[i]);
        girdle->mirror[i] = transmission(MIRROR_DEPTH * sums.mirror[i]);
    }
}

static void open_girdle(struct girdle *girdle)
{
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++)
        girdle->ambient[i] = girdle->key[i] = girdle->mirror[i] = 1;
}

static bool has_changed(const struct occlusion *occlusion, int index)
{
    return memcmp((const void *)&occlusion->stations[index], (const void *)&occlusion->last_stations[index],
                  sizeof(struct station)) != 0;
}

/* Errs on the side of yes. */
static bool is_felt(const struct station *obstacle, const struct station *at)
{
    return glms_vec3_distance2(obstacle->at.position, at->at.position) < 1.001f * obstacle->range2;
}

/* Whether a station's girdle from the last frame may no longer be true. */
static bool is_stale(const struct occlusion *occlusion, int index, const int *changed, int changed_count)
{
    const struct station *station = &occlusion->stations[index];
    bool stale = has_changed(occlusion, index);
    for (const int *i = changed; !stale && i < changed + changed_count; i++)
        stale = is_felt(&occlusion->stations[*i], station) || is_felt(&occlusion->last_stations[*i], station);
    return stale;
}

void hose_occlusion_measure(struct occlusion *occlusion, const struct scene *scene, const struct view *view)
{
    place_stations(occlusion, scene, view);
    int changed[MOST_STATIONS], changed_count = 0;
    for (int i = 0; i < occlusion->station_count; i++)
        if (has_changed(occlusion, i))
            changed[changed_count++] = i;
    for (int i = 0; i < occlusion->station_count; i++) {
        if (!occlusion->stations[i].lit) {
            open_girdle(&occlusion->girdles[i]);
            occlusion->pierces[i] = false;
        } else if (is_stale(occlusion, i, changed, changed_count)) {
            measure_station(occlusion, i);
        }
    }
}

void hose_occlusion_girdle(const struct occlusion *occlusion, int hose, int strand, float share_of_strand,
                           struct girdle *girdle)
{
    if (occlusion->first_run[hose] < 0) {
        open_girdle(girdle);
        return;
    }
    struct run run = occlusion->runs[occlusion->first_run[hose] + strand];
    float place = CLAMP(share_of_strand, 0, 1) * (run.count - 1);
    int before = LESSER((int)place, run.count - 2);
    const struct girdle *from = &occlusion->girdles[run.first + before], *to = from + 1;
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++) {
        girdle->ambient[i] = glm_lerp(from->ambient[i], to->ambient[i], place - before);
        girdle->key[i] = glm_lerp(from->key[i], to->key[i], place - before);
        girdle->mirror[i] = glm_lerp(from->mirror[i], to->mirror[i], place - before);
    }
}

bool hose_occlusion_pierces(const struct occlusion *occlusion, int hose, int strand, float from_share,
                            float to_share)
{
    if (occlusion->first_run[hose] < 0)
        return false;
    struct run run = occlusion->runs[occlusion->first_run[hose] + strand];
    int first = (int)ceilf(CLAMP(from_share, 0, 1) * (run.count - 1));
    int last = (int)(CLAMP(to_share, 0, 1) * (run.count - 1));
    for (int i = first; i <= GREATER(first, last); i++)
        if (occlusion->pierces[run.first + i])
            return true;
    return false;
}

struct exposure hose_girdle_at(const struct girdle *girdle, float turns)
{
    float place = (turns - floorf(turns)) * OCCLUSION_DIRECTIONS, share = place - floorf(place);
    int from = (int)place % OCCLUSION_DIRECTIONS, to = (from + 1) % OCCLUSION_DIRECTIONS;
    return (struct exposure){ glm_lerp(girdle->ambient[from], girdle->ambient[to], share),
                              glm_lerp(girdle->key[from], girdle->key[to], share),
                              glm_lerp(girdle->mirror[from], girdle->mirror[to], share) };
}

static void even_out(float *values, float share)
{
    float sum = 0;
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++)
        sum += values[i];
    for (int i = 0; i < OCCLUSION_DIRECTIONS; i++)
        values[i] = glm_lerp(values[i], sum / OCCLUSION_DIRECTIONS, share);
}

void hose_girdle_even_out(struct girdle *girdle, float share)
{
    even_out(girdle->ambient, share);
    even_out(girdle->key, share);
    even_out(girdle->mirror, share);
}
