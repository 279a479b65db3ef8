#include "render/budget_ladder.h"

#include <math.h>

enum {
    STEPS_PER_RUNG = 32,
    USUAL_QUALITY = 80,
    ALL = 256, /* colours of a palette, or levels of alpha */
    ANY_FPS = 120,
    ENOUGH_FRAMES = 12, /* fewer no longer read as motion, so only the last rungs go below */
    LEAST_SIDE = 32,
    MODEST_SIDE =
        256, /* a smaller canvas starts to shrink later, at the rung that would take this one there */
};

/* Bytes grow a little slower than area, because a smaller picture has more detail to a pixel. */
static const double BYTES_PER_SIDE_POWER = 1.8;
static const double BYTES_PER_ALPHA_LEVEL_POWER = 0.55, BYTES_PER_COLOR_STEP_POWER = -0.27;

/* Frames. Keeps rounding errors from tipping a whole number over. */
static const double FRAME_SLACK = 1e-6;

/* Steps between two rungs blend them. */
struct rung {
    double quality; /* USUAL_QUALITY keeps the request's; lower ones scale down with a low request */
    double colors;  /* 0 for no palette */
    double alpha_levels;
    double cost; /* bytes for a frame of the same size, as a share of the first rung's; without color_step */
    double fps;  /* the most */
    double side; /* as a share; ignored when the size is fixed */
    double color_step;
};

/* Each table ends with a cost of 0. Rungs are in the order that hurts the look least. */
/* clang-format off */
static const struct rung gif_rungs[] = {
    /* quality colors alpha cost  fps      side  color_step */
    { 80,      ALL,   ALL,  1,    ANY_FPS, 1,    1 },
    { 80,      160,   ALL,  0.89, 25,      1,    1 },
    { 80,      128,   ALL,  0.84, 17,      1,    1 },
    { 80,      96,    ALL,  0.77, 12.5,    0.85, 1 },
    { 70,      64,    ALL,  0.68, 10,      0.6,  1 },
    { 70,      48,    ALL,  0.62, 8,       0.4,  1 },
    { 70,      32,    ALL,  0.54, 6,       0.25, 1 },
    { 60,      16,    ALL,  0.41, 5,       0.12, 1 },
    { 40,      8,     ALL,  0.3,  2,       0.01, 1 },
    { .cost = 0 },
};

/* A palette saves three quarters at a stroke, so a smaller excess is met by rounding colours. */
static const struct rung png_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 80,      0,     ALL,  1,    25,      1,    3 },
    { 80,      0,     ALL,  1,    20,      1,    7 },
    { 80,      ALL,   48,   0.3,  25,      1,    1 },
    { 80,      160,   48,   0.26, 20,      1,    1 },
    { 70,      112,   32,   0.23, 15,      0.85, 1 },
    { 60,      80,    24,   0.2,  12.5,    0.65, 1 },
    { 60,      64,    16,   0.185, 10,     0.42, 1 },
    { 60,      48,    12,   0.17, 7,       0.25, 1 },
    { 50,      24,    6,    0.13, 5,       0.12, 1 },
    { 40,      8,     2,    0.07, 2,       0.01, 1 },
    { .cost = 0 },
};

static const struct rung webp_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 65,      0,     64,   0.72, 25,      1,    1 },
    { 50,      0,     40,   0.58, 18,      1,    1 },
    { 40,      0,     32,   0.5,  13,      0.8,  1 },
    { 35,      0,     24,   0.44, 10,      0.45, 1 },
    { 25,      0,     16,   0.36, 6,       0.12, 1 },
    { 1,       0,     2,    0.13, 2,       0.01, 1 },
    { .cost = 0 },
};

/* In translucent dust alpha takes many bytes, and few levels do not show. In a soft shadow it is the reverse. */
static const struct rung dusty_png_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 80,      0,     32,   0.88, 25,      1,    3 },
    { 80,      0,     16,   0.84, 18,      1,    7 },
    { 80,      ALL,   32,   0.25, 25,      1,    1 },
    { 80,      ALL,   12,   0.23, 16,      1,    1 },
    { 80,      160,   8,    0.2,  12.5,    0.8,  1 },
    { 80,      112,   6,    0.175, 10,     0.6,  1 },
    { 70,      80,    5,    0.155, 8,      0.42, 1 },
    { 70,      48,    4,    0.13, 6,       0.25, 1 },
    { 60,      24,    3,    0.1,  5,       0.12, 1 },
    { 40,      8,     2,    0.06, 2,       0.01, 1 },
    { .cost = 0 },
};

static const struct rung dusty_webp_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 75,      0,     16,   0.48, 25,      1,    1 },
    { 60,      0,     8,    0.32, 17,      1,    1 },
    { 50,      0,     6,    0.26, 12.5,    0.85, 1 },
    { 40,      0,     5,    0.22, 10,      0.6,  1 },
    { 35,      0,     4,    0.19, 8,       0.35, 1 },
    { 25,      0,     3,    0.145, 6,      0.12, 1 },
    { 1,       0,     2,    0.06, 2,       0.01, 1 },
    { .cost = 0 },
};

static const struct rung video_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 50,      0,     ALL,  0.5,  25,      1,    1 },
    { 35,      0,     ALL,  0.31, 17,      0.85, 1 },
    { 20,      0,     ALL,  0.17, 12.5,    0.6,  1 },
    { 10,      0,     ALL,  0.105, 10,     0.3,  1 },
    { 1,       0,     ALL,  0.05, 6,       0.12, 1 },
    { 1,       0,     ALL,  0.05, 2,       0.01, 1 },
    { .cost = 0 },
};

static const struct rung jpeg_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { 55,      0,     ALL,  0.63, ANY_FPS, 1,    1 },
    { 45,      0,     ALL,  0.55, ANY_FPS, 0.5,  1 },
    { 35,      0,     ALL,  0.47, ANY_FPS, 0.12, 1 },
    { 15,      0,     ALL,  0.27, ANY_FPS, 0.05, 1 },
    { 1,       0,     ALL,  0.08, ANY_FPS, 0.01, 1 },
    { .cost = 0 },
};

static const struct rung mesh_rungs[] = {
    { 80,      0,     ALL,  1,    ANY_FPS, 1,    1 },
    { .cost = 0 },
};
/* clang-format on */

static const struct rung *rungs_for(const struct production *production)
{
    const struct backdrop *background = &production->request->background;
    bool is_dusty =
        production->effect == &disintegrate_effect && !background->picture.name && background->color.a < 1;
    switch (production->request->format) {
    case FORMAT_GIF:
        return gif_rungs;
    case FORMAT_JPEG:
        return jpeg_rungs;
    case FORMAT_WEBP:
        return is_dusty ? dusty_webp_rungs : webp_rungs;
    case FORMAT_MP4:
    case FORMAT_WEBM:
        return video_rungs;
    case FORMAT_GLB:
        return mesh_rungs;
    default:
        return is_dusty ? dusty_png_rungs : png_rungs;
    }
}

static int frames_at_most(const struct ladder *ladder, double fps)
{
    return (int)fmax(fps * ladder->seconds + FRAME_SLACK, 2);
}

/* An animated source may bring more frames than the target takes, or than the format can show in the time. */
static bool measure_timeline(struct ladder *ladder, struct error *error)
{
    const struct request *request = ladder->production->request;
    struct arena *arena = arena_new();
    struct timeline timeline = timeline_new(arena, request, ladder->production->source, 0);
    ladder->seconds = timeline.starts[timeline.frame_count] - 2 * request->hold;
    ladder->frame_count = LESSER(timeline.frame_count, target_most_frames(request->target));
    double most_fps = ladder->production->encoder->most_fps;
    if (most_fps > 0)
        ladder->frame_count = LESSER(ladder->frame_count, frames_at_most(ladder, most_fps));
    if (ladder->frame_count < timeline.frame_count)
        ladder->untouched.fps = ladder->frame_count / ladder->seconds;
    bool allowed = target_check_length(request, &timeline, error);
    arena_free(arena);
    return allowed;
}

bool ladder_init(struct ladder *ladder, const struct production *production, struct error *error)
{
    const struct request *request = production->request;
    const struct picture_info *followed =
        production->effect->source_use == SOURCE_FITTED ? production->source : NULL;
    *ladder = (struct ladder){ production, rungs_for(production), .untouched = take_as_requested(request) };
    for (const struct rung *rung = ladder->rungs + 1; rung->cost > 0; rung++)
        ladder->last_step += STEPS_PER_RUNG;
    ladder->untouched.size = target_size(request, followed);
    ladder->canvas = layout_canvas(request, ladder->untouched.size, followed, production->still).canvas;
    return measure_timeline(ladder, error);
}

static double blend(double from, double to, double share)
{
    return from == to ? to : from * pow(to / from, share);
}

static double quality_at(const struct ladder *ladder, const struct rung *rung)
{
    double asked = ladder->untouched.fidelity.quality;
    return rung->quality == USUAL_QUALITY ? asked : fmax(rung->quality * fmin(asked / USUAL_QUALITY, 1), 1);
}

static struct rung rung_at(const struct ladder *ladder, int step)
{
    const struct rung *to = &ladder->rungs[(step + STEPS_PER_RUNG - 1) / STEPS_PER_RUNG];
    /* Nothing lies between having a palette and having none. */
    const struct rung *from = step % STEPS_PER_RUNG && (to[-1].colors > 0) == (to->colors > 0) ? to - 1 : to;
    double share = (double)(step % STEPS_PER_RUNG) / STEPS_PER_RUNG;
    double quality = quality_at(ladder, from);
    /* ANY_FPS stands for the clip's own rate. */
    double own_fps = fmax(ladder->frame_count / ladder->seconds, to->fps);
    return (struct rung){
        .quality = quality + (quality_at(ladder, to) - quality) * share,
        .colors = blend(from->colors, to->colors, share),
        .alpha_levels = blend(from->alpha_levels, to->alpha_levels, share),
        .cost = blend(from->cost, to->cost, share),
        .fps = blend(fmin(from->fps, own_fps), to->fps, share),
        .side = blend(from->side, to->side, share),
        .color_step = blend(from->color_step, to->color_step, share),
    };
}

/* A video rounds its holds to whole frames, which must not lengthen it past a target's limit. */
static bool lengthens_video(const struct ladder *ladder, int frame_count)
{
    double held_frames = 2 * ladder->production->request->hold * frame_count / ladder->seconds;
    return ladder->production->encoder->fixed_rate && round(held_frames) > held_frames + FRAME_SLACK;
}

static int frame_count_at(const struct ladder *ladder, const struct rung *rung)
{
    const struct production *production = ladder->production;
    if (!production->effect->draw && !production->source_plays && production->request->format == FORMAT_APNG)
        return ladder->frame_count; /* its equal frames are stored once, so fewer would save nothing */
    int least = (int)fmin(ENOUGH_FRAMES, 2 * rung->fps);
    int count = (int)fmax(round(rung->fps * ladder->seconds), least);
    /* An animated source's own rate may be over the request's, which is the one that its target allows. */
    int most = LESSER(ladder->frame_count, frames_at_most(ladder, ladder->production->request->fps));
    while (count < most && lengthens_video(ladder, count))
        count++;
    return LESSER(count, most);
}

static int longer_side(struct size size)
{
    return GREATER(size.width, size.height);
}

static int longer_side_at(const struct ladder *ladder, const struct rung *rung)
{
    const struct request *request = ladder->production->request;
    int whole = longer_side(ladder->canvas);
    if (request->width || request->height || !target_allows_shrinking(request->target))
        return whole;
    int even = 2 * (int)ceil(GREATER(whole, MODEST_SIDE) * rung->side / 2);
    return LESSER(GREATER(even, LEAST_SIDE), whole);
}

struct trade ladder_trade(const struct ladder *ladder, int step)
{
    struct trade trade = ladder->untouched;
    if (step == 0)
        return trade;
    struct rung rung = rung_at(ladder, step);
    int alpha_levels = (int)lround(rung.alpha_levels);
    trade.fidelity = (struct fidelity){ (int)lround(rung.quality), (int)lround(rung.colors),
                                        alpha_levels % ALL, (int)lround(rung.color_step) };
    int frame_count = frame_count_at(ladder, &rung);
    if (frame_count < ladder->frame_count)
        trade.fps = frame_count / ladder->seconds;
    int side = longer_side_at(ladder, &rung);
    if (side < longer_side(ladder->canvas))
        trade.size = (struct size){ ladder->canvas.width >= ladder->canvas.height ? side : 0,
                                    ladder->canvas.height >= ladder->canvas.width ? side : 0 };
    return trade;
}

/* Size jumps with each whole colour step and, in a dusty WebP, where alpha takes most bytes, with each level.
 */
static double rounding_cost(const struct ladder *ladder, const struct rung *rung)
{
    if (ladder->rungs != dusty_webp_rungs)
        return pow(round(rung->color_step), BYTES_PER_COLOR_STEP_POWER);
    return pow(round(rung->alpha_levels) / rung->alpha_levels, BYTES_PER_ALPHA_LEVEL_POWER);
}

double ladder_weight(const struct ladder *ladder, int step)
{
    struct rung rung = rung_at(ladder, step);
    return log(rung.cost * rounding_cost(ladder, &rung) * frame_count_at(ladder, &rung) /
               ladder->frame_count) +
           BYTES_PER_SIDE_POWER * log((double)longer_side_at(ladder, &rung) / longer_side(ladder->canvas));
}

void ladder_report(const struct ladder *ladder, struct take *take)
{
    const struct clip *clip = &take->encoding.clip;
    struct adjustments *adjustments = &take->adjustments;
    if (clip->width != ladder->canvas.width)
        adjustments_add(adjustments, "width=%d (to fit max_bytes)", clip->width);
    if (clip->height != ladder->canvas.height)
        adjustments_add(adjustments, "height=%d (to fit max_bytes)", clip->height);
    if (take->trade.fps > 0)
        adjustments_add(adjustments, "fps=%.4g (%s)", take->trade.fps,
                        clip->frame_count < ladder->frame_count ? "to fit max_bytes"
                                                                : "the most that the format or target takes");
    if (clip->fidelity.quality != ladder->untouched.fidelity.quality)
        adjustments_add(adjustments, "quality=%d (to fit max_bytes)", clip->fidelity.quality);
    if (clip->fidelity.colors > 0)
        adjustments_add(adjustments, "colors=%d (to fit max_bytes)", clip->fidelity.colors);
    if (clip->fidelity.color_step > 1)
        adjustments_add(adjustments, "color_step=%d (to fit max_bytes)", clip->fidelity.color_step);
    if (clip->fidelity.alpha_levels > 0 && !clip->opaque)
        adjustments_add(adjustments, "alpha_levels=%d (to fit max_bytes)", clip->fidelity.alpha_levels);
}
