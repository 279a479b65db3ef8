#include "render/timeline.h"

#include <math.h>

/* Seconds. Keeps a moment that falls exactly on a source frame's start from rounding into the frame before.
 */
static const double TIME_SLACK = 1e-6;

bool timeline_may_follow_source(const struct request *request)
{
    return request_effect(request) == &none_effect && isnan(request->duration);
}

double timeline_usable_fps(const struct request *request)
{
    double ceiling = encoder_for(request->format)->most_fps;
    return ceiling > 0 ? fmin(request->fps, ceiling) : request->fps;
}

static int frames_in(double seconds, double fps)
{
    enum { BEYOND_ANY_LIMIT = 1000000 };
    return (int)CLAMP(round(seconds * fps), 2, BEYOND_ANY_LIMIT);
}

int timeline_frame_count(const struct request *request, double fps)
{
    return frames_in(isnan(request->duration) ? REQUEST_DEFAULT_DURATION : request->duration, fps);
}

static int source_frame_at(const struct picture_info *source, double seconds)
{
    int low = 0, high = source->frame_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (source->starts[middle] <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* How many frames into the forward film frame `index` stands. */
static int position_of(enum playback playback, int index, int count)
{
    if (playback == PLAYBACK_REVERSE)
        return count - 1 - index;
    return playback == PLAYBACK_BOUNCE && count > 2 ? LESSER(index, count - 1 - index) : index;
}

/* The position at which progress is 1. */
static int last_position(enum playback playback, int count)
{
    if (playback == PLAYBACK_CYCLE)
        return count;
    return playback == PLAYBACK_BOUNCE && count > 2 ? (count - 1) / 2 : count - 1;
}

static struct timeline allocate(struct arena *arena, int frame_count, double fps)
{
    return (struct timeline){ frame_count, fps, ARENA_ARRAY(arena, struct moment, frame_count),
                              ARENA_ARRAY(arena, double, frame_count + 1) };
}

static struct timeline still(struct arena *arena, const struct request *request,
                             const struct picture_info *animated)
{
    struct timeline timeline = allocate(arena, 1, request->fps);
    float at = isnan(request->at) ? request_effect(request)->default_at : request->at;
    timeline.moments[0].progress = at;
    if (animated)
        timeline.moments[0].source_frame =
            source_frame_at(animated, at * animated->starts[animated->frame_count] + TIME_SLACK);
    timeline.starts[1] = 1 / request->fps;
    return timeline;
}

/* For formats with one fixed rate: enough to show the source's shortest frame, unless a target bounds the
 * rate. */
static double rate_for_source(const struct request *request, const struct picture_info *source)
{
    enum { SCREEN_FPS = 60 };
    double fps = timeline_usable_fps(request);
    if (request->target != TARGET_NONE || !encoder_for(request->format)->fixed_rate)
        return fps;
    for (int i = 0; i < source->frame_count; i++)
        fps = fmax(fps, fmin(SCREEN_FPS, ceil(1 / (source->starts[i + 1] - source->starts[i] + TIME_SLACK))));
    return fps;
}

static struct timeline source_timed(struct arena *arena, const struct request *request,
                                    const struct picture_info *source)
{
    int count = request->playback == PLAYBACK_BOUNCE ? 2 * source->frame_count - 1 : source->frame_count;
    struct timeline timeline = allocate(arena, count, rate_for_source(request, source));
    for (int i = 0; i < count; i++) {
        int frame = timeline.moments[i].source_frame = position_of(request->playback, i, count);
        timeline.starts[i + 1] = timeline.starts[i] + source->starts[frame + 1] - source->starts[frame];
    }
    return timeline;
}

/* An animated source plays at its own speed, and loops. */
static struct timeline evenly_timed(struct arena *arena, const struct request *request,
                                    const struct picture_info *animated, int count, double fps)
{
    struct timeline timeline = allocate(arena, count, fps);
    for (int i = 0; i < count; i++) {
        int position = position_of(request->playback, i, count);
        double share = (double)position / last_position(request->playback, count);
        timeline.moments[i].progress = (float)easing_apply(request->easing, share);
        if (animated)
            timeline.moments[i].source_frame = source_frame_at(
                animated, fmod(position / fps + TIME_SLACK, animated->starts[animated->frame_count]));
        timeline.starts[i + 1] = (i + 1) / fps;
    }
    return timeline;
}

static struct timeline moving(struct arena *arena, const struct request *request,
                              const struct picture_info *animated, double fps)
{
    if (animated && timeline_may_follow_source(request)) {
        struct timeline own = source_timed(arena, request, animated);
        return fps > 0
                   ? evenly_timed(arena, request, animated, frames_in(own.starts[own.frame_count], fps), fps)
                   : own;
    }
    fps = fps > 0 ? fps : timeline_usable_fps(request);
    return evenly_timed(arena, request, animated, timeline_frame_count(request, fps), fps);
}

struct timeline timeline_new(struct arena *arena, const struct request *request,
                             const struct picture_info *source, double fps)
{
    const struct picture_info *animated = source && source->frame_count > 1 ? source : NULL;
    if (request_makes_still(request, animated != NULL))
        return still(arena, request, animated);
    struct timeline timeline = moving(arena, request, animated, fps);
    for (int i = 1; i <= timeline.frame_count; i++)
        timeline.starts[i] += i == timeline.frame_count ? 2 * request->hold : request->hold;
    return timeline;
}
