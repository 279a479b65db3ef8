/* The request's own table, and what can be told from a request without its pictures. */
#pragma once

#include "effects/effect.h"
#include "encode/encoder.h"
#include "render/target.h"

enum fit { FIT_CONTAIN, FIT_COVER, FIT_FILL, FIT_INSIDE };
enum filter { FILTER_SMOOTH, FILTER_NEAREST };
enum playback { PLAYBACK_FORWARD, PLAYBACK_REVERSE, PLAYBACK_BOUNCE, PLAYBACK_CYCLE };

enum { REQUEST_DEFAULT_DURATION = 2 /* seconds */, REQUEST_DEFAULT_FPS = 25 /* as in the table */ };

struct request {
    struct picture_ref source;
    struct variant effect;
    enum target target;
    enum format format;
    float at;
    int width, height;
    enum fit fit;
    enum filter filter;
    float padding;
    struct backdrop background;
    double duration, fps;
    enum playback playback;
    enum easing easing;
    double hold;
    int plays, quality, max_bytes, seed;
};

/* The server settings that bound one render. */
struct render_limits {
    int max_side, max_frames;
    double max_source_pixels;
    double max_pixels; /* width x height x frames */
    size_t max_result; /* bytes */
    bool is_job;       /* decides which setting a refusal names */
};

extern const struct schema request_schema;

static inline const struct effect *request_effect(const struct request *request)
{
    return effect_of(request->effect.schema);
}

bool request_makes_still(const struct request *request, bool source_is_animated);

/* Refuses what this server cannot render whatever the pictures turn out to be. */
bool request_admit(const struct request *request, const struct render_limits *limits, struct error *error);

/* Fails with over_limit, naming the setting that lifts it. */
bool render_limits_allow(const struct render_limits *limits, int width, int height, int frame_count,
                         struct error *error);
bool render_limits_allow_result(const struct render_limits *limits, size_t size, struct error *error);
