#include "render/request.h"

#include "render/timeline.h"

#include <limits.h>
#include <math.h>

enum { LONGEST_SIDE = 16384 };

static const struct choice fits[] = {
    { "contain", FIT_CONTAIN, "Shows the whole picture, centred.", NULL },
    { "cover", FIT_COVER, "Fills the canvas and crops what is left over.", NULL },
    { "fill", FIT_FILL, "Stretches the picture over the canvas.", NULL },
    { "inside", FIT_INSIDE, "Shrinks the canvas to the picture, and never enlarges.", NULL },
    { 0 },
};

static const struct choice filters[] = {
    { "smooth", FILTER_SMOOTH, "Lanczos, for photographs and artwork.", NULL },
    { "nearest", FILTER_NEAREST, "Keeps pixel art crisp.", NULL },
    { 0 },
};

static const struct choice playbacks[] = {
    { "forward", PLAYBACK_FORWARD, "From 0 to 1: frame i of N shows i/(N-1).", NULL },
    { "reverse", PLAYBACK_REVERSE, "From 1 to 0.", NULL },
    { "bounce", PLAYBACK_BOUNCE, "There and back within the same frames.", NULL },
    { "cycle", PLAYBACK_CYCLE, "Frame i shows i/N, so a motion that ends as it began loops without a seam.",
      NULL },
    { 0 },
};

static const struct param request_params[] = {
    { FIELD(struct request, source), .common = true,
      .help = "The picture. Required, except by `hose`, where it is the tube's texture." },
    { FIELD(struct request, effect), .variants = effect_schemas, DEFAULT("none"), .common = true,
      .help = "What to do with the picture." },
    { FIELD(struct request, target), .choices = target_choices,
      .help = "Sets the format, size and byte budget that a destination accepts." },
    { FIELD(struct request, format), .choices = format_choices, DEFAULT("png"), .common = true,
      .help = "The kind of file to make." },
    { FIELD(struct request, at), RANGE(0, 1), .common = true,
      .help =
          "Progress of a still, not eased; each effect has its own default. An animated source is read at "
          "this share of its length. With `gif` or `webp` it makes a still." },
    { FIELD(struct request, width), RANGE(1, LONGEST_SIDE), .common = true,
      .help =
          "Of the canvas, in pixels. Left out, it keeps the source's aspect. With neither side given, the "
          "canvas is the source's size, reduced to fit 2048 for a still or 512 for an animation." },
    { FIELD(struct request, height), RANGE(1, LONGEST_SIDE), .common = true,
      .help = "Of the canvas, in pixels. Left out, it keeps the source's aspect. A hose's canvas is square "
              "unless both sides are given, and 512 by default." },
    { FIELD(struct request, fit), .choices = fits, DEFAULT("contain"),
      .help = "How the source is placed on the canvas." },
    { FIELD(struct request, filter), .choices = filters, DEFAULT("smooth"),
      .help = "How the source is resized." },
    { FIELD(struct request, padding), RANGE(0, 0.45), DEFAULT(0),
      .help = "Room kept around the picture inside the canvas, as a share of the canvas's shorter side." },
    { FIELD(struct request, background), DEFAULT("transparent"), .common = true,
      .help =
          "A colour, or a picture (fitted with `cover`) that the effect reveals. Formats without alpha put "
          "white behind it." },
    { FIELD(struct request, duration), RANGE(0.01, 600),
      .help =
          "Seconds, 2 by default; the animation has round(duration x fps) frames, at least 2. Left out with "
          "the effect `none`, an animated source keeps its own timing." },
    { FIELD(struct request, fps), RANGE(1, 120), DEFAULT(25), .help = "Frames a second." },
    { FIELD(struct request, playback), .choices = playbacks, DEFAULT("forward"),
      .help = "The order in which progress is shown." },
    { FIELD(struct request, easing), .choices = easing_choices, DEFAULT("linear"),
      .help = "How progress speeds up and slows down in an animation." },
    { FIELD(struct request, hold), RANGE(0, 60), DEFAULT(0),
      .help = "Extra seconds on the first frame, and as many on the last." },
    { FIELD(struct request, plays), RANGE(0, 65535), DEFAULT(0), .help = "Total plays; 0 is for ever." },
    { FIELD(struct request, quality), RANGE(1, 100), DEFAULT(80),
      .help = "For lossy formats; 100 makes WebP lossless." },
    { FIELD(struct request, max_bytes), RANGE(1, INT_MAX),
      .help = "The result fits this many bytes, or the request fails. Left out, there is no budget." },
    { FIELD(struct request, seed), RANGE(0, INT_MAX), DEFAULT(0), .help = "Chooses all randomness." },
};

static bool check_request(const void *fields, struct keyframes *keyframes, struct error *error)
{
    (void)keyframes;
    const struct request *request = fields;
    const struct effect *effect = request_effect(request);
    if (effect->source_use == SOURCE_FITTED && !request->source.name)
        return error_at(error, ERROR_INVALID_VALUE, "/source",
                        "`source` is missing, and the effect `%s` needs a picture. Send one, or try "
                        "source=sample:poster.",
                        effect->schema.name);
    if (request->format == FORMAT_GLB && !effect->model)
        return error_at(
            error, ERROR_INVALID_VALUE, "/format",
            "`format` is glb, which holds a mesh, and the effect `%s` has none. Use the effect `hose`.",
            effect->schema.name);
    if (!isnan(request->at) && !encoder_for(request->format)->makes_stills)
        return error_at(
            error, ERROR_INVALID_VALUE, "/at",
            "`at` asks for a still, but %s is always an animation. Leave `at` out, or use png, jpeg, "
            "gif or webp.",
            choice_valued(format_choices, (int)request->format)->name);
    return target_check(request, error);
}

const struct schema request_schema = {
    SCHEMA("request", struct request, request_params),
    .help = "What to draw, and how to deliver it.",
    .check = check_request,
};

bool request_makes_still(const struct request *request, bool source_is_animated)
{
    const struct encoder *encoder = encoder_for(request->format);
    bool nothing_moves = request_effect(request) == &none_effect && !source_is_animated;
    return !encoder->makes_animations || (encoder->makes_stills && (!isnan(request->at) || nothing_moves));
}

bool request_admit(const struct request *request, const struct render_limits *limits, struct error *error)
{
    const struct encoder *encoder = encoder_for(request->format);
    if (encoder->available && !encoder->available(error)) {
        error_locate(error, "/format");
        return false;
    }
    /* The least that the request can come to: a source may yet shrink the canvas or bring its own frames. */
    bool sized = request->fit != FIT_INSIDE;
    bool timed = !request_makes_still(request, false) && !timeline_may_follow_source(request);
    return render_limits_allow(limits, sized ? request->width : 0, sized ? request->height : 0,
                               timed ? timeline_frame_count(request, timeline_usable_fps(request)) : 1,
                               error);
}

bool render_limits_allow(const struct render_limits *limits, int width, int height, int frame_count,
                         struct error *error)
{
    double pixels = (double)width * height * frame_count;
    if (GREATER(width, height) > limits->max_side)
        return error_at(error, ERROR_OVER_LIMIT, width > height ? "/width" : "/height",
                        "The canvas would be %d pixels %s; the limit is %d (FXD_MAX_SIDE).",
                        GREATER(width, height), width > height ? "wide" : "high", limits->max_side);
    if (frame_count > limits->max_frames)
        return error_at(error, ERROR_OVER_LIMIT, "/duration",
                        "The animation would have %d frames; the limit is %d (FXD_MAX_FRAMES).", frame_count,
                        limits->max_frames);
    if (pixels > limits->max_pixels)
        return error_set(error, ERROR_OVER_LIMIT, "%d x %d x %d frames is %.0f pixels; the limit is %.0f %s",
                         width, height, frame_count, pixels, limits->max_pixels,
                         limits->is_job ? "(FXD_MAX_JOB_PIXELS)."
                                        : "(FXD_MAX_RENDER_PIXELS). Submit larger renders to /v1/jobs.");
    return true;
}

bool render_limits_allow_result(const struct render_limits *limits, size_t size, struct error *error)
{
    return size <= limits->max_result ||
           error_set(error, ERROR_OVER_LIMIT,
                     "The result is larger than the limit of %zu bytes (FXD_MAX_RESULT).",
                     limits->max_result);
}
