#include "effects/hose/occlusion.h"

#include <math.h>
#include <string.h>

/* Stations stand a radius apart while the budget lasts. A hose of very many strands casts no self-shadow. */
enum { STATION_BUDGET = 320, MOST_STRANDS = 256, MOST_STATIONS = STATION_BUDGET + 3 * MOST_STRANDS };

/* An obstacle is felt within this many of its radii, or of its lengths if that is further. */
static const float RANGE_RADII = 10, RANGE_LENGTHS = 4;

/* Radii. A station that lies nearer than this to another's axis is taken for its neighbour on the tube. */
static const float NEIGHBOUR_OFFSET = 0.6f;

/* The stations of one strand. */
struct run {
    int first, count;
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

/* Lists the stations that are felt at a place, and returns their number. */
VECTORISED static int find_near(const struct occlusion *occlusion, vec3s from, int *restrict near)
{
    for (int i = 0; i < occlusion->station_count; i++) {
        float x = occlusion->x[i] - from.x, y = occlusion->y[i] - from.y, z = occlusion->z[i] - from.z;
        near[i] = x * x + y * y + z * z < occlusion->range2[i];
    }
    int count = 0;
    for (int i = 0; i < occlusion->station_count; i++) {
        int is_near = near[i];
        near[count] = i;
        count += is_near;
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

static void measure_station(struct occlusion *occlusion, int index)
{
    const struct station *station = &occlusion->stations[index];
    int near[MOST_STATIONS], near_count = find_near(occlusion, station->at.position, near);
    hose_girdle_measure(&occlusion->girdles[index], station, occlusion->stations, near, near_count);
    occlusion->pierces[index] = false;
    for (int i = 0; i < near_count && near[i] < index; i++)
        occlusion->pierces[index] |= runs_into(station, &occlusion->stations[near[i]]);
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
            hose_girdle_open(&occlusion->girdles[i]);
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
        hose_girdle_open(girdle);
        return;
    }
    struct run run = occlusion->runs[occlusion->first_run[hose] + strand];
    float place = CLAMP(share_of_strand, 0, 1) * (run.count - 1);
    int before = LESSER((int)place, run.count - 2);
    const struct girdle *from = &occlusion->girdles[run.first + before], *to = from + 1;
    for (int i = 0; i < GIRDLE_DIRECTIONS; i++) {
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
