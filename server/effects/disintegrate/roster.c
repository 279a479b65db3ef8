#include "effects/disintegrate/roster.h"

#include "effects/disintegrate/flight.h"

enum { RUN = 32 /* particles that are passed over together when none flies */ };

/* How long after its time a particle can fly, in time steps. */
struct life {
    float least, per_strand;
};

static struct life life_of(const struct disintegrate *params, float window)
{
    const float ROUNDING = 2;
    float longest = flight_longest_life(params) * SCHEDULE_TIME_STEPS;
    return (struct life){ window * SCHEDULE_TIME_STEPS + longest * (1 - params->wisps) + ROUNDING,
                          longest * params->wisps / 255 };
}

static inline struct roster_stay stay_of(uint32_t word, bool seen, struct life life)
{
    int from = (int)(word & SCHEDULE_TIME_MASK), strand = (int)(word >> SCHEDULE_STRAND_SHIFT);
    int until = from + (int)(life.least + life.per_strand * strand);
    return (struct roster_stay){ seen ? from : SCHEDULE_TIME_MASK,
                                 seen ? LESSER(until, SCHEDULE_TIME_MASK) : 0 };
}

VECTORISED static void time_row(const struct site *site, const struct schedule *schedule, int y, int count,
                                struct roster_stay *restrict stays)
{
    const uint32_t *pixels =
        (const uint32_t *)image_at(site->stage->source, site->visible.x, site->visible.y + y);
    const uint32_t *words = schedule->words + (size_t)y * (size_t)site->visible.width;
    struct life life = life_of(site->params, schedule->window);
    int least_alpha = site->least_alpha;
    ptrdiff_t stride = schedule->stride;
    for (int i = 0; i < count; i++)
        stays[i] = stay_of(words[i * stride], (int)(pixels[i * stride] >> 24) >= least_alpha, life);
}

struct roster roster_new(const struct site *site, const struct schedule *schedule)
{
    int stride = schedule->stride;
    struct roster roster = { .columns = (site->visible.width + stride - 1) / stride,
                             .rows = (site->visible.height + stride - 1) / stride };
    roster.stays = ARENA_ARRAY(site->stage->arena, struct roster_stay, roster_room(&roster));
    for (int row = 0; row < roster.rows; row++)
        time_row(site, schedule, row * stride, roster.columns,
                 roster.stays + (size_t)row * (size_t)roster.columns);
    return roster;
}

size_t roster_room(const struct roster *roster)
{
    return (size_t)roster->columns * (size_t)roster->rows + ROSTER_GROUP;
}

static inline int flies(struct roster_stay stay, uint16_t now)
{
    return (stay.from <= now) & (now <= stay.until);
}

/* Returns the new end of the list. */
VECTORISED static uint32_t *list_run(const struct roster_stay *restrict stays, int count, uint16_t now,
                                     uint32_t first_place, uint32_t *restrict end)
{
    int flying = 0;
    for (int i = 0; i < count; i++)
        flying += flies(stays[i], now);
    if (flying == count) {
        for (int i = 0; i < count; i++)
            end[i] = first_place + (uint32_t)i;
    } else {
        for (int i = 0, listed = 0; listed < flying; listed += flies(stays[i++], now))
            end[listed] = first_place + (uint32_t)i;
    }
    return end + flying;
}

int roster_list(const struct roster *roster, float progress, uint32_t *list)
{
    uint16_t now = (uint16_t)CLAMP(progress * SCHEDULE_TIME_STEPS, 0, SCHEDULE_TIME_MASK);
    const struct roster_stay *stays = roster->stays;
    uint32_t *end = list;
    for (int row = 0; row < roster->rows; row++, stays += roster->columns)
        for (int column = 0; column < roster->columns; column += RUN)
            end = list_run(stays + column, LESSER(RUN, roster->columns - column), now,
                           (uint32_t)row << 16 | (uint32_t)column, end);
    while ((end - list) % ROSTER_GROUP != 0)
        *end++ = UINT32_MAX;
    return (int)((end - list) / ROSTER_GROUP);
}
