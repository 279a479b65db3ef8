/* Decides which frames a palette is drawn from. Each costs a draw while the other cores wait. */
#include "encode/palette.h"

#include "encode/palette_cluster.h"

enum {
    USUAL_FRAMES = 4,       /* the fourth is the first that lies near the end */
    MOST_FRAMES = 32,       /* for a clip that keeps showing new colours */
    USUAL_SAMPLES = 20000,  /* colours, shared among the usual frames */
    FURTHER_SAMPLES = 1000, /* colours from each frame after those */
    MOST_ALPHA_LEVELS = 52, /* steps of 5, which is finer than a palette can follow */
};

/* A frame with more than this share of new colours suggests that there are more to find. */
static const double SURPRISING_SHARE = 0.01;

static struct census *census_new(struct arena *arena, int alpha_levels)
{
    struct census *census = ARENA_NEW(arena, struct census);
    census->alpha_levels = alpha_levels ? CLAMP(alpha_levels, 2, MOST_ALPHA_LEVELS) : MOST_ALPHA_LEVELS;
    return census;
}

int palette_most_entries(int colors)
{
    return colors ? CLAMP(colors, 2, PALETTE_MOST) : PALETTE_MOST;
}

/* Steps of the golden section spread evenly at every count, and do not pair up in a clip that bounces. */
static int sampling_step(int frame_count)
{
    int step = (int)(frame_count * 0.618 + 0.5);
    while (common_divisor(frame_count, step) != 1)
        step++;
    return step;
}

static bool sample_frames(struct encoding *encoding, struct census *census, struct error *error)
{
    int frame_count = encoding->clip.frame_count;
    int step = sampling_step(frame_count);
    int usual = LESSER(frame_count, USUAL_FRAMES);
    for (int taken = 0; taken < LESSER(frame_count, MOST_FRAMES); taken++) {
        const struct image *frame =
            encoding->frames->get(encoding->frames, taken * step % frame_count, error);
        if (!frame)
            return false;
        double novelty = census_add(census, frame, taken < usual ? USUAL_SAMPLES / usual : FURTHER_SAMPLES);
        if (taken + 1 >= usual && novelty <= SURPRISING_SHARE)
            break;
    }
    return true;
}

bool palette_choose(struct encoding *encoding, int alpha_levels, int spare, struct palette *palette,
                    struct error *error)
{
    struct arena *arena = arena_new();
    struct census *census = census_new(arena, alpha_levels);
    bool sampled = sample_frames(encoding, census, error);
    int most = palette_most_entries(encoding->clip.fidelity.colors);
    if (sampled)
        palette_cluster(arena, census, census->count < most ? most : most - spare, palette);
    arena_free(arena);
    return sampled;
}

void palette_of_image(const struct image *image, int colors, int alpha_levels, struct palette *palette)
{
    struct arena *arena = arena_new();
    struct census *census = census_new(arena, alpha_levels);
    census_add(census, image, USUAL_SAMPLES / 2);
    palette_cluster(arena, census, palette_most_entries(colors), palette);
    arena_free(arena);
}
