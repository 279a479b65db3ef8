#include "effects/disintegrate/roster.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/life.h"
#include "image/pixel.h"

/* Steps of Roberts's R2 sequence, whose points spread more evenly than chance would, in 32-bit fractions. */
static const uint32_t R2_X = 0xc13faa00U, R2_Y = 0x91e10e00U, HALF = 1U << 31;

/* The pixels of one square share their random numbers; in powder each particle has its own. */
struct grains {
    struct xy origin, per_pixel;
    uint32_t salt;
    /* What gives each copy of a pixel its own numbers: a step in rows of grains, and one in its turn. */
    int rows_per_copy;
    uint32_t turn_per_copy;
};

static struct grains grains_of(const struct roster *roster)
{
    const struct site *site = roster->site;
    uint32_t salt = chance_salt(site->stage->seed, SALT_GRAIN);
    if (site->params->shape == SHAPE_SQUARE)
        return (struct grains){
            site->grain_origin, { 1 / site->grain_size.x, 1 / site->grain_size.y }, salt, 0, 0
        };
    float per_pixel = 1.0F / roster->schedule->stride;
    return (struct grains){ { site->visible.x, site->visible.y },
                            { per_pixel, per_pixel },
                            salt,
                            site->visible.height,
                            UINT32_MAX / (uint32_t)roster->plan.copies };
}

/* The pixels of a run that give particles. */
struct run {
    int row;                       /* of grains */
    uint32_t corner;               /* of the first, as a home */
    uint32_t colors[SCHEDULE_RUN]; /* transparent past the end of the row */
    int columns[SCHEDULE_RUN];     /* of grains */
    uint32_t turns[SCHEDULE_RUN];
    float times[SCHEDULE_RUN], life_shares[SCHEDULE_RUN];
};

/* Takes every `stride`th of the `count` values that are left in a row, and zeros after those. */
ALWAYS_INLINE void pick_run(const uint8_t *values, int count, int stride, uint32_t picked[SCHEDULE_RUN])
{
    if (stride == 1 && count >= SCHEDULE_RUN)
        memcpy(picked, values, sizeof *picked * SCHEDULE_RUN);
    else
        for (int i = 0; i < SCHEDULE_RUN; i++)
            picked[i] = i * stride < count ? pixel_load(values, i * stride) : 0;
}

/*
 * A particle's turn decides whether it is haze, and spaces the haze evenly along its paths, which makes it
 * smoother. Each block of 4 x 4 grains starts anywhere in the sequence, or the flow would draw out moire.
 */
ALWAYS_INLINE void read_run(const struct roster *roster, struct grains grains, struct run *restrict run)
{
    struct rect area = roster->site->visible;
    int stride = roster->schedule->stride, left = roster->column * SCHEDULE_RUN * stride;
    int x = area.x + left, y = area.y + roster->row;
    uint32_t words[SCHEDULE_RUN];
    pick_run(image_at(roster->site->stage->source, x, y), area.width - left, stride, run->colors);
    pick_run((const uint8_t *)(roster->schedule->words + (size_t)roster->row * (size_t)area.width + left),
             area.width - left, stride, words);
    run->corner = ((uint32_t)y << 16 | (uint32_t)x) << roster->plan.home_bits;
    run->row = (int)floorf((y + 0.5F - grains.origin.y) * grains.per_pixel.y);
    for (int i = 0; i < SCHEDULE_RUN; i++) {
        int column = run->columns[i] =
            (int)floorf((x + i * stride + 0.5F - grains.origin.x) * grains.per_pixel.x);
        run->turns[i] = (uint32_t)column * R2_X + (uint32_t)run->row * R2_Y +
                        hash_cell(column >> 2, run->row >> 2, grains.salt);
        run->times[i] = order_time(words[i]);
        run->life_shares[i] = order_life_share(words[i], roster->site->params->wisps);
    }
}

/* Where in its pixel a copy starts. */
static inline uint32_t home_offset(uint32_t copy, int home_bits)
{
    return (HALF + copy * R2_Y) >> (32 - home_bits) << 16 | (HALF + copy * R2_X) >> (32 - home_bits);
}

/* The numbers are shares of 1 if the particle flies; otherwise the state means nothing. */
static inline uint32_t state_of(float age, float share_of_life, float luck, bool hazy)
{
    return (uint32_t)(int)(age * 65535 + 0.5F) |
           (uint32_t)(int)(chance_within(share_of_life) * 255 + 0.5F) << 16 |
           (uint32_t)(int)(luck * 127 + 0.5F) << 24 | (hazy ? HALF : 0);
}

/* Fills `particles` with one copy of the run's pixels, and returns a bit for each that is in flight. */
ALWAYS_INLINE uint32_t time_copy(const struct roster *roster, struct grains grains, const struct run *run,
                                 uint32_t copy, struct roster_particle *restrict particles)
{
    const uint32_t LATENESS = 0x632be5abU, GUST = 0xcc9e2d51U;
    struct roster_plan plan = roster->plan;
    struct life life = life_for(roster->site->params);
    float progress = roster->progress, window = roster->schedule->window;
    float per_haze = 1 / (plan.haze_share + 1e-9F);
    uint32_t home = run->corner | home_offset(copy, plan.home_bits), flying = 0;
    for (int i = 0; i < SCHEDULE_RUN; i++, home += (uint32_t)roster->schedule->stride << plan.home_bits) {
        uint32_t lot = hash_cell(run->columns[i], run->row + (int)copy * grains.rows_per_copy, grains.salt);
        float turn = chance_unit(run->turns[i] + copy * grains.turn_per_copy);
        bool hazy = turn < plan.haze_share;
        float lateness = hazy ? turn * per_haze : chance_of(lot, LATENESS);
        float luck = hazy ? 1 - lateness : chance_of(lot, GUST);
        float release = run->times[i] + window * lateness, age = progress - release;
        float share = age / life_of(life, lot, release, run->life_shares[i]);
        particles[i] =
            (struct roster_particle){ home, run->colors[i], lot, state_of(age, share, luck, hazy) };
        flying |= (uint32_t)((age > 0) & (share < 1) & (pixel_alpha(run->colors[i]) > 0)) << i;
    }
    return flying;
}

/* Returns the new end of the list. */
VECTORISED static struct roster_particle *list_run(const struct roster *roster, struct grains grains,
                                                   struct roster_particle *restrict end)
{
    struct run run;
    read_run(roster, grains, &run);
    for (uint32_t copy = 0; copy < (uint32_t)roster->plan.copies; copy++) {
        struct roster_particle particles[SCHEDULE_RUN];
        for (uint32_t flying = time_copy(roster, grains, &run, copy, particles); flying; flying &= flying - 1)
            *end++ = particles[__builtin_ctz(flying)];
    }
    return end;
}

int roster_list(struct roster *roster, int room, struct roster_particle *list)
{
    const struct schedule *schedule = roster->schedule;
    struct grains grains = grains_of(roster);
    struct roster_particle *end = list;
    while (roster->row < roster->site->visible.height &&
           end - list + SCHEDULE_RUN * roster->plan.copies <= room) {
        struct schedule_run run = schedule_runs(schedule, roster->row)[roster->column];
        if (run.first < roster->progress && roster->progress <= run.end)
            end = list_run(roster, grains, end);
        if (++roster->column == schedule->runs_per_row) {
            roster->column = 0;
            roster->row += schedule->stride;
        }
    }
    while ((end - list) % ROSTER_GROUP != 0)
        *end++ = (struct roster_particle){ 0 };
    return (int)(end - list);
}
