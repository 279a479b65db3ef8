#include "render/target.h"

#include "render/layout.h"
#include "render/timeline.h"

#include <limits.h>
#include <math.h>

enum shape { ANY_SHAPE, SQUARE_UP_TO_SIDE, SQUARE_OF_SIDE, LONGER_SIDE };

struct rules {
    enum format format;
    int most_bytes;
    enum shape shape;
    int side;
    /* 0 for no limit. */
    double most_seconds, most_fps;
    int most_frames;
};

/* The first two members are also the defaults in target_choices. */
static const struct rules target_rules[] = {
    [TARGET_DISCORD_EMOJI] = { FORMAT_GIF, 262144, SQUARE_UP_TO_SIDE, .side = 128 },
    [TARGET_DISCORD_STICKER] = { FORMAT_APNG, 524288, SQUARE_OF_SIDE, 320, .most_seconds = 5 },
    [TARGET_SLACK_EMOJI] = { FORMAT_GIF, 128000, SQUARE_UP_TO_SIDE, 128, .most_frames = 50 },
    [TARGET_TELEGRAM_STICKER] = { FORMAT_WEBM, 256000, LONGER_SIDE, 512, .most_seconds = 3, .most_fps = 30 },
    [TARGET_WHATSAPP_STICKER] = { FORMAT_WEBP, 500000, SQUARE_OF_SIDE, 512, .most_seconds = 10 },
    [TARGET_SIGNAL_STICKER] = { FORMAT_APNG, 300000, SQUARE_UP_TO_SIDE, 512, .most_seconds = 3 },
};

/* clang-format off */
const struct choice target_choices[] = {
    { "discord-emoji", TARGET_DISCORD_EMOJI, "A square GIF of up to 128 pixels and 256 KiB.",
      JSON({"format": "gif", "max_bytes": 262144}) },
    { "discord-sticker", TARGET_DISCORD_STICKER, "An APNG of 320 x 320 pixels, up to 512 KiB and 5 seconds.",
      JSON({"format": "apng", "max_bytes": 524288}) },
    { "slack-emoji", TARGET_SLACK_EMOJI, "A square GIF of up to 128 pixels, 128,000 bytes and 50 frames.",
      JSON({"format": "gif", "max_bytes": 128000}) },
    { "telegram-sticker", TARGET_TELEGRAM_STICKER,
      "A WebM whose longer side is 512 pixels, up to 256,000 bytes, 3 seconds and 30 fps.",
      JSON({"format": "webm", "max_bytes": 256000}) },
    { "whatsapp-sticker", TARGET_WHATSAPP_STICKER, "A WebP of 512 x 512 pixels, up to 500,000 bytes and 10 seconds.",
      JSON({"format": "webp", "max_bytes": 500000}) },
    { "signal-sticker", TARGET_SIGNAL_STICKER, "A square APNG of up to 512 pixels, 300,000 bytes and 3 seconds.",
      JSON({"format": "apng", "max_bytes": 300000}) },
    { 0 },
};
/* clang-format on */

static const char *target_name(const struct request *request)
{
    return choice_valued(target_choices, (int)request->target)->name;
}

static bool check_file(const struct request *request, const struct rules *rules, struct error *error)
{
    if (request->format != rules->format)
        return error_at(error, ERROR_INVALID_VALUE, "/format",
                        "`format` is %s, but the target %s takes only %s.",
                        choice_valued(format_choices, (int)request->format)->name, target_name(request),
                        choice_valued(format_choices, (int)rules->format)->name);
    if (request->max_bytes > rules->most_bytes)
        return error_at(error, ERROR_INVALID_VALUE, "/max_bytes",
                        "`max_bytes` is %d, but the target %s takes at most %d.", request->max_bytes,
                        target_name(request), rules->most_bytes);
    return true;
}

static bool check_side(const struct request *request, const struct rules *rules, const char *pointer,
                       int side, struct error *error)
{
    bool exact = rules->shape == SQUARE_OF_SIDE;
    if (side == 0 || side == rules->side || (side < rules->side && !exact))
        return true;
    return error_at(error, ERROR_INVALID_VALUE, pointer, "`%s` is %d, but the target %s takes %s %d.",
                    pointer + 1, side, target_name(request), exact ? "exactly" : "at most", rules->side);
}

static bool check_canvas(const struct request *request, const struct rules *rules, struct error *error)
{
    int width = request->width, height = request->height;
    if (!check_side(request, rules, "/width", width, error) ||
        !check_side(request, rules, "/height", height, error))
        return false;
    if (width && height && rules->shape == LONGER_SIDE && GREATER(width, height) != rules->side)
        return error_at(error, ERROR_INVALID_VALUE, width >= height ? "/width" : "/height",
                        "The canvas is %d x %d, but the target %s takes a longer side of exactly %d.", width,
                        height, target_name(request), rules->side);
    if (width && height && rules->shape != LONGER_SIDE && width != height)
        return error_at(error, ERROR_INVALID_VALUE, "/height",
                        "The canvas is %d x %d, but the target %s takes a square.", width, height,
                        target_name(request));
    if (request->fit == FIT_INSIDE)
        return error_at(error, ERROR_INVALID_VALUE, "/fit",
                        "`fit` is inside, which would change the canvas that the target %s takes. Use "
                        "contain, cover or fill.",
                        target_name(request));
    return true;
}

/* `moving` is the length in seconds without the holds. */
static bool check_length(const struct request *request, double moving, double fps, struct error *error)
{
    const double slack = 1e-6;
    double most = target_rules[request->target].most_seconds;
    double length = moving + 2 * request->hold;
    if (encoder_for(request->format)->fixed_rate)
        length = round(length * fps) / fps; /* a video is a whole number of frames */
    if (most == 0 || length <= most + slack)
        return true;
    bool holds_too_long = request->hold > 0 && moving <= most + slack;
    return error_at(
        error, ERROR_INVALID_VALUE, holds_too_long ? "/hold" : "/duration",
        "The animation would last %.4g seconds, but the target %s takes at most %g. Give a shorter %s.",
        length, target_name(request), most, holds_too_long ? "`hold` or `duration`" : "`duration`");
}

static bool check_timing(const struct request *request, const struct rules *rules, struct error *error)
{
    if (rules->most_fps > 0 && request->fps > rules->most_fps)
        return error_at(error, ERROR_INVALID_VALUE, "/fps",
                        "`fps` is %g, but the target %s takes at most %g.", request->fps,
                        target_name(request), rules->most_fps);
    /* A still has no timing, and an animated source's own is not known until it is read. */
    if (request_makes_still(request, true) || timeline_may_follow_source(request))
        return true;
    double fps = timeline_usable_fps(request);
    int frame_count = timeline_frame_count(request, fps);
    if (frame_count > target_most_frames(request->target))
        return error_at(error, ERROR_INVALID_VALUE, isnan(request->duration) ? "/fps" : "/duration",
                        "The animation would have %d frames, but the target %s takes at most %d. Lower "
                        "`duration` or `fps`.",
                        frame_count, target_name(request), rules->most_frames);
    return check_length(request, frame_count / fps, fps, error);
}

bool target_check(const struct request *request, struct error *error)
{
    const struct rules *rules = &target_rules[request->target];
    return request->target == TARGET_NONE ||
           (check_file(request, rules, error) && check_canvas(request, rules, error) &&
            check_timing(request, rules, error));
}

bool target_check_length(const struct request *request, const struct timeline *timeline, struct error *error)
{
    double length = timeline->starts[timeline->frame_count];
    return timeline->frame_count == 1 ||
           check_length(request, length - 2 * request->hold, timeline->fps, error);
}

/* A side that is left out follows the source, unless that would make it the longer one and too long. */
static struct size with_longer_side(struct size asked, int side, const struct picture_info *source)
{
    bool wide = source && source->width > source->height;
    if (!asked.width && !asked.height)
        return wide ? (struct size){ side, 0 } : (struct size){ 0, side };
    if (wide ? asked.width == side : asked.height == side)
        return asked;
    return (struct size){ asked.width ? asked.width : side, asked.height ? asked.height : side };
}

struct size target_size(const struct request *request, const struct picture_info *source)
{
    const struct rules *rules = &target_rules[request->target];
    struct size asked = { request->width, request->height };
    if (rules->shape == ANY_SHAPE)
        return asked;
    if (rules->shape == LONGER_SIDE)
        return with_longer_side(asked, rules->side, source);
    int side = asked.width || asked.height ? GREATER(asked.width, asked.height) : rules->side;
    return (struct size){ side, side };
}

bool target_allows_shrinking(enum target target)
{
    return target_rules[target].shape == ANY_SHAPE || target_rules[target].shape == SQUARE_UP_TO_SIDE;
}

int target_most_frames(enum target target)
{
    return target_rules[target].most_frames ? target_rules[target].most_frames : INT_MAX;
}
