/* What each frame shows, and when. */
#pragma once

#include "image/picture.h"
#include "render/request.h"

struct moment {
    float progress;
    int source_frame;
};

struct timeline {
    int frame_count;
    double fps;             /* nominal */
    struct moment *moments; /* one a frame */
    double *starts;         /* seconds; one a frame, then the length */
};

/* Whether an animated source would keep its own frames and delays. */
bool timeline_may_follow_source(const struct request *request);

/* The request's rate, lowered to its format's ceiling. */
double timeline_usable_fps(const struct request *request);

/* N for the request's duration at `fps`. */
int timeline_frame_count(const struct request *request, double fps);

/*
 * `source` may be NULL. With `fps` 0 the request decides; any other rate replaces the request's, or the
 * source's own timing, and keeps the length.
 */
struct timeline timeline_new(struct arena *arena, const struct request *request,
                             const struct picture_info *source, double fps);
