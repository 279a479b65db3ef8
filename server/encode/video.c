/* MP4 and WebM. The frames go to ffmpeg in order, already as BT.709 planes, at one fixed rate. */
#include "encode/changes.h"
#include "encode/feeder.h"
#include "encode/ffmpeg.h"
#include "encode/formats.h"
#include "encode/patch.h"
#include "encode/yuv.h"

#include <math.h>
#include <string.h>

enum { USUAL_QUALITY = 80, BEST_QUALITY = 100, MOST_ARGUMENTS = 96 };

struct codec {
    const char *options; /* for ffmpeg, separated by spaces */
    bool has_alpha, needs_even_sides;
    double worst_crf, usual_crf, best_crf; /* at quality 0, USUAL_QUALITY and BEST_QUALITY */
};

static const struct codec h264 = {
    .options = "-c:v libx264 -preset veryfast -movflags +faststart -f mp4",
    .needs_even_sides = true,
    .worst_crf = 45,
    .usual_crf = 21,
    .best_crf = 10,
};

static const struct codec vp9 = {
    .options = "-c:v libvpx-vp9 -b:v 0 -deadline realtime -cpu-used 8 -lag-in-frames 0 -auto-alt-ref 0 "
               "-row-mt 1 -f webm",
    .has_alpha = true,
    .worst_crf = 63,
    .usual_crf = 30,
    .best_crf = 4,
};

static long crf_for(const struct codec *codec, int quality)
{
    double share = quality < USUAL_QUALITY
                       ? (USUAL_QUALITY - quality) / (double)USUAL_QUALITY
                       : (quality - USUAL_QUALITY) / (double)(BEST_QUALITY - USUAL_QUALITY);
    double extreme = quality < USUAL_QUALITY ? codec->worst_crf : codec->best_crf;
    return lround(codec->usual_crf + (extreme - codec->usual_crf) * share);
}

/* The bytes depend on the number of threads, so it goes by the canvas and not by the machine. */
static int threads_for(const struct clip *clip)
{
    enum { PIXELS_FOR_EACH = 1 << 18, FEWEST = 2, MOST = 4 };
    return CLAMP(clip->width * clip->height / PIXELS_FOR_EACH, FEWEST, MOST);
}

static const char *const *arguments_for(const struct encoding *encoding, const struct codec *codec,
                                        bool with_alpha)
{
    char *line = arena_printf(
        encoding->arena,
        "ffmpeg -nostdin -loglevel error -y -f rawvideo -pixel_format %s -video_size %dx%d -framerate %.10g "
        "-i " FFMPEG_INPUT
        " -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
        "-chroma_sample_location center -fflags +bitexact -flags +bitexact -crf %ld -threads %d "
        "%s " FFMPEG_OUTPUT,
        with_alpha ? "yuva420p" : "yuv420p", encoding->result_width, encoding->result_height,
        encoding->clip.fps, crf_for(codec, encoding->clip.fidelity.quality), threads_for(&encoding->clip),
        codec->options);
    const char **arguments = ARENA_ARRAY(encoding->arena, const char *, MOST_ARGUMENTS + 1);
    for (int i = 0; line && i < MOST_ARGUMENTS; i++)
        arguments[i] = strsep(&line, " ");
    return arguments;
}

static bool frames_start_on_ticks(const struct clip *clip, double rate)
{
    for (int i = 1; i <= clip->frame_count; i++)
        if (fabs(changes_delay(clip, 0, i, rate) / rate - clip->starts[i]) * MILLISECONDS >= 0.5)
            return false;
    return true;
}

/* The clip's rate, unless its frames keep a source's own timing, which a lower rate shows exactly. */
static double rate_for(const struct clip *clip)
{
    if (frames_start_on_ticks(clip, clip->fps))
        return clip->fps;
    for (int period = changes_delay(clip, 0, 1, MILLISECONDS); period * clip->fps >= MILLISECONDS; period--)
        if (frames_start_on_ticks(clip, (double)MILLISECONDS / period))
            return (double)MILLISECONDS / period;
    return clip->fps;
}

/* Says what a video cannot keep, and settles the result's size. */
static void adjust(struct encoding *encoding, const struct codec *codec)
{
    const struct clip *clip = &encoding->clip;
    encoding->result_width = clip->width + (codec->needs_even_sides && clip->width % 2);
    encoding->result_height = clip->height + (codec->needs_even_sides && clip->height % 2);
    if (encoding->result_width != clip->width)
        adjustments_add(encoding->adjustments, "width=%d (H.264 needs even sides)", encoding->result_width);
    if (encoding->result_height != clip->height)
        adjustments_add(encoding->adjustments, "height=%d (H.264 needs even sides)", encoding->result_height);
    double length = changes_delay(clip, 0, clip->frame_count, clip->fps) / clip->fps;
    if (fabs(length - clip->starts[clip->frame_count]) * MILLISECONDS >= 1)
        adjustments_add(encoding->adjustments, "duration=%.4g (a whole number of video frames)", length);
    for (int i = 0; i < clip->frame_count; i++)
        if (changes_delay(clip, i, i + 1, clip->fps) == 0)
            adjustments_add(encoding->adjustments,
                            "fps=%g (the source is faster; raise fps to keep every frame)", clip->fps);
    if (clip->plays > 1)
        adjustments_add(encoding->adjustments, "plays=1 (video has no loop count)");
}

/* Fails only when a frame cannot be drawn. If ffmpeg stops reading, its own exit says why. */
static bool draw_frames(struct encoding *encoding, struct feeder *feeder, bool with_alpha,
                        struct error *error)
{
    const struct clip *clip = &encoding->clip;
    struct patch patch;
    if (!patch_init(&patch, encoding, error))
        return false;
    struct buffer *scratch = buffer_new(encoding->arena);
    for (int i = 0; i < clip->frame_count; i++) {
        if (!patch_find_whole(&patch, encoding, i, error))
            return false;
        struct buffer *memory = feeder_next(feeder);
        if (!memory)
            break;
        if (with_alpha) {
            patch_cut(&patch);
            yuv_fill_hidden(&patch.image, clip->fidelity.quality, scratch);
        }
        struct yuv planes = yuv_in(memory, encoding->result_width, encoding->result_height, with_alpha);
        struct image image = with_alpha ? patch.image : patch_read(&patch);
        yuv_convert(&image, YUV_BT709, &planes);
        feeder_push(feeder, changes_delay(clip, i, i + 1, clip->fps));
    }
    return true;
}

static bool write_video(struct encoding *encoding, const struct codec *codec, FILE *out, struct error *error)
{
    encoding->clip.fps = rate_for(&encoding->clip);
    adjust(encoding, codec);
    bool with_alpha = codec->has_alpha && !encoding->clip.opaque;
    struct ffmpeg ffmpeg;
    if (!ffmpeg_start(&ffmpeg, arguments_for(encoding, codec, with_alpha), out, error))
        return false;
    size_t frame_size = yuv_size(encoding->result_width, encoding->result_height, with_alpha);
    struct feeder *feeder = feeder_start(encoding->arena, ffmpeg.input, frame_size, error);
    bool drawn = feeder && draw_frames(encoding, feeder, with_alpha, error);
    if (!drawn)
        ffmpeg_kill(&ffmpeg);
    if (feeder)
        feeder_finish(feeder);
    bool finished = ffmpeg_finish(&ffmpeg, drawn ? error : &(struct error){ 0 });
    fseek(out, 0, SEEK_END);
    return drawn && finished;
}

static bool join_mp4(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)pieces;
    return write_video(encoding, &h264, out, error);
}

static bool join_webm(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)pieces;
    return write_video(encoding, &vp9, out, error);
}

const struct encoder mp4_encoder = {
    .media_type = "video/mp4",
    .extension = "mp4",
    .makes_animations = true,
    .fixed_rate = true,
    .available = ffmpeg_available,
    .join = join_mp4,
};

const struct encoder webm_encoder = {
    .media_type = "video/webm",
    .extension = "webm",
    .makes_animations = true,
    .has_alpha = true,
    .fixed_rate = true,
    .available = ffmpeg_available,
    .join = join_webm,
};
