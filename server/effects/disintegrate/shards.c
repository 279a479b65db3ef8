/* A struck pane: cracks run out from the center and fork as they spread, and rings of cracks cross them. */
#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/cut.h"

enum { FIRST_SPOKES = 7, MOST_SPOKES = 2048 };

struct joint {
    float angle;
    struct xy at;
};

/* The last joint repeats the first, one turn on. */
struct ring {
    int number, spokes;
    float radius, depth; /* `depth` is its distance from the ring inside */
    struct joint joints[MOST_SPOKES + 1];
};

struct pane {
    const struct site *site;
    struct buffer *pieces;
    uint32_t salt;
    float grain; /* pixels */
};

/* Shards are smallest where the pane was struck. */
static float shard_width(const struct pane *pane, float radius)
{
    const float AT_CENTER = 0.45F, GROWTH = 1.3F;
    return pane->grain * (AT_CENTER + GROWTH * radius / pane->site->unit);
}

static void add_shard(const struct pane *pane, struct xy corner, struct xy second, struct xy third)
{
    struct piece piece = {
        .corner = corner,
        .a = { second.x - corner.x, second.y - corner.y },
        .b = { third.x - corner.x, third.y - corner.y },
        .lot = hash_cell((int)(pane->pieces->size / sizeof piece), -1, pane->salt),
    };
    buffer_append(pane->pieces, &piece, sizeof piece);
}

/* Adds a joint near `angle`, off by up to a part of `room`. */
static void add_joint(const struct pane *pane, struct ring *ring, float angle, float room)
{
    const float ANGLE_JITTER = 0.3F, RADIUS_JITTER = 0.6F;
    uint32_t lot = hash_cell(ring->spokes, ring->number, pane->salt);
    angle += ANGLE_JITTER * room * (chance_byte(lot, 0) - 0.5F);
    float radius = ring->radius + RADIUS_JITTER * ring->depth * (chance_byte(lot, 1) - 0.5F);
    struct xy center = pane->site->center;
    ring->joints[ring->spokes++] =
        (struct joint){ angle, { center.x + radius * cosf(angle), center.y + radius * sinf(angle) } };
}

static void close_ring(struct ring *ring)
{
    ring->joints[ring->spokes] =
        (struct joint){ ring->joints[0].angle + 2 * (float)M_PI, ring->joints[0].at };
}

static void cut_first_ring(const struct pane *pane, struct ring *ring)
{
    float sector = 2 * (float)M_PI / FIRST_SPOKES;
    ring->radius = ring->depth = shard_width(pane, 0);
    for (int i = 0; i < FIRST_SPOKES; i++)
        add_joint(pane, ring, i * sector, 2 * sector);
    close_ring(ring);
    for (int i = 0; i < FIRST_SPOKES; i++)
        add_shard(pane, pane->site->center, ring->joints[i].at, ring->joints[i + 1].at);
}

static float sector_angle(const struct ring *ring, int spoke)
{
    return ring->joints[spoke + 1].angle - ring->joints[spoke].angle;
}

static bool sector_forks(const struct pane *pane, const struct ring *inner, const struct ring *outer,
                         int spoke)
{
    const float WIDEST = 1.15F, WIDEST_ANGLE = 0.7F;
    float angle = sector_angle(inner, spoke);
    return 2 * inner->spokes <= MOST_SPOKES &&
           (angle > WIDEST_ANGLE || angle * outer->radius > WIDEST * shard_width(pane, outer->radius));
}

static void lay_ring(const struct pane *pane, const struct ring *inner, struct ring *outer)
{
    const float ELONGATION = 1.5F;
    outer->number = inner->number + 1;
    outer->spokes = 0;
    outer->depth = ELONGATION * shard_width(pane, inner->radius);
    outer->radius = inner->radius + outer->depth;
    for (int i = 0; i < inner->spokes; i++) {
        float sector = sector_angle(inner, i), before = sector_angle(inner, (i > 0 ? i : inner->spokes) - 1);
        add_joint(pane, outer, inner->joints[i].angle, fminf(sector, before));
        if (sector_forks(pane, inner, outer, i))
            add_joint(pane, outer, inner->joints[i].angle + sector / 2, sector);
    }
    close_ring(outer);
}

static void cut_between(const struct pane *pane, const struct ring *inner, const struct ring *outer)
{
    const struct joint *far = outer->joints;
    for (int i = 0; i < inner->spokes; i++, far++) {
        const struct joint *near = inner->joints + i;
        if (sector_forks(pane, inner, outer, i)) {
            add_shard(pane, near[0].at, far[0].at, far[1].at);
            add_shard(pane, near[0].at, far[1].at, near[1].at);
            add_shard(pane, near[1].at, far[1].at, far[2].at);
            far++;
        } else {
            int slant = chance_unit(hash_cell(i, -outer->number - 1, pane->salt)) < 0.5F;
            add_shard(pane, near[slant].at, far[0].at, far[1].at);
            add_shard(pane, near[0].at, far[!slant].at, near[1].at);
        }
    }
}

void cut_shards(const struct site *site, struct buffer *pieces)
{
    const float LEAST_GRAIN = 0.02F, SURE_SHARE = 0.8F; /* a ring's outline holds this much of its radius */
    if (site->params->grain < LEAST_GRAIN)
        adjustments_add(site->stage->adjustments, "effect.grain=%g (the smallest shards)", LEAST_GRAIN);
    struct pane pane = { site, pieces, chance_salt(site->stage->seed, SALT_SHARD),
                         fmaxf(site->params->grain, LEAST_GRAIN) * site->unit };
    struct rect area = site->visible;
    float furthest = hypotf(fabsf(site->center.x - area.x - area.width / 2.0F) + area.width / 2.0F,
                            fabsf(site->center.y - area.y - area.height / 2.0F) + area.height / 2.0F);
    struct ring rings[2] = { 0 }, *inner = rings;
    cut_first_ring(&pane, inner);
    while (SURE_SHARE * (inner->radius - inner->depth / 2) < furthest) {
        struct ring *outer = &rings[(inner->number + 1) % 2];
        lay_ring(&pane, inner, outer);
        cut_between(&pane, inner, outer);
        inner = outer;
    }
}
