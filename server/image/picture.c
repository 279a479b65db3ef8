#include "image/picture.h"

#include "image/animation.h"
#include "image/formats.h"
#include "image/resample.h"

#include <math.h>

/* A decoder shrinks by plain averaging, so it must leave at least this much reduction to Lanczos. */
static const double LANCZOS_SHARE = 2;

struct picture {
    struct source source;
    struct picture_info info;
    struct color_converter *converter;
    struct animation *animation; /* NULL when the source has no patches */
};

/* How to make a stored picture upright: swap its axes first, then mirror the result. */
struct turn {
    bool swap, mirror_x, mirror_y;
};

static struct turn turn_of(const struct source *source)
{
    static const struct turn turns[] = {
        [1] = { 0, 0, 0 }, [2] = { 0, 1, 0 }, [3] = { 0, 1, 1 }, [4] = { 0, 0, 1 },
        [5] = { 1, 0, 0 }, [6] = { 1, 1, 0 }, [7] = { 1, 1, 1 }, [8] = { 1, 0, 1 },
    };
    return turns[source->orientation];
}

bool picture_has_signature(struct bytes file)
{
    return formats_find(file);
}

static struct picture_info describe(struct arena *arena, const struct source *source)
{
    bool swap = turn_of(source).swap;
    struct picture_info info = {
        .width = swap ? source->height : source->width,
        .height = swap ? source->width : source->height,
        .frame_count = GREATER(source_patch_count(source), 1),
        .plays = source->plays,
    };
    if (info.frame_count > 1) {
        const struct patch *patches = (const struct patch *)source->patches->data;
        double *starts = ARENA_ARRAY(arena, double, info.frame_count + 1);
        for (int i = 0; i < info.frame_count; i++)
            starts[i + 1] = starts[i] + patches[i].seconds;
        info.starts = starts;
    }
    return info;
}

struct picture *picture_open(struct arena *arena, struct bytes file, double most_pixels, struct error *error)
{
    const struct decoder *decoder = formats_find(file);
    if (!decoder) {
        formats_explain_refusal(file, error);
        return NULL;
    }
    struct picture *picture = ARENA_NEW(arena, struct picture);
    struct source *source = &picture->source;
    *source = (struct source){
        .decoder = decoder,
        .file = file,
        .most_pixels = most_pixels,
        .most_shrink = 1,
        .orientation = 1,
        .patches = buffer_new(arena),
    };
    if (!decoder->open(arena, source, error))
        return NULL;
    picture->info = describe(arena, source);
    picture->converter = color_converter_new(arena, &source->color, source->layout);
    if (source_patch_count(source))
        picture->animation = animation_new(arena, source, picture->converter);
    return picture;
}

const struct picture_info *picture_info(const struct picture *picture)
{
    return &picture->info;
}

static struct crop stored_crop(const struct picture *picture, struct crop crop)
{
    struct turn turn = turn_of(&picture->source);
    if (turn.mirror_x)
        crop.x = picture->info.width - crop.x - crop.width;
    if (turn.mirror_y)
        crop.y = picture->info.height - crop.y - crop.height;
    return turn.swap ? (struct crop){ crop.y, crop.x, crop.height, crop.width } : crop;
}

static struct destination stored_destination(struct turn turn, const struct image *canvas, struct rect to)
{
    uint8_t *origin = image_at(canvas, turn.mirror_x ? to.x + to.width - 1 : to.x,
                               turn.mirror_y ? to.y + to.height - 1 : to.y);
    ptrdiff_t across = turn.mirror_x ? -4 : 4, down = (ptrdiff_t)canvas->width * (turn.mirror_y ? -4 : 4);
    return turn.swap ? (struct destination){ origin, down, across, to.height, to.width }
                     : (struct destination){ origin, across, down, to.width, to.height };
}

static bool is_unscaled(const struct resampling *job)
{
    struct crop from = job->from;
    double slip = fabs(from.width - job->to.width) + fabs(from.height - job->to.height);
    /* A crop centred between two pixels moves by that half, rather than blur. */
    return slip < 0.01;
}

/* Lets the decoder do part of the reduction, and returns by how much. */
static int shrink_source(const struct source *source, struct resampling *job)
{
    struct crop from = job->from;
    double ratio = fmin(from.width / job->to.width, from.height / job->to.height);
    int shrink = 1;
    while (shrink < source->most_shrink && shrink * 2 * LANCZOS_SHARE <= ratio)
        shrink *= 2;
    job->width = (job->width + shrink - 1) / shrink;
    job->height = (job->height + shrink - 1) / shrink;
    job->from = (struct crop){ from.x / shrink, from.y / shrink, from.width / shrink, from.height / shrink };
    return shrink;
}

static bool read_frame(struct arena *arena, struct picture *picture, int frame, struct resampling job,
                       bool nearest, struct error *error)
{
    const struct source *source = &picture->source;
    struct decoding decoding = { .arena = arena, .shrink = 1 };
    if (nearest || is_unscaled(&job)) {
        decoding.sink = resample_nearest(arena, &job);
    } else {
        decoding.shrink = shrink_source(source, &job);
        if (!resample_lanczos(arena, &job, &decoding.sink, error))
            return false;
    }
    if (picture->animation)
        return animation_read(picture->animation, frame, decoding.sink, error);
    decoding.sink = color_converter_sink(arena, picture->converter, job.width, decoding.sink);
    return source->decoder->decode(source, &decoding, error);
}

bool picture_read(struct picture *picture, int frame, const struct placement *placement, struct image *canvas,
                  struct error *error)
{
    const struct source *source = &picture->source;
    struct resampling job = {
        .width = source->width,
        .height = source->height,
        .opaque = source->opaque && !picture->animation,
        .from = stored_crop(picture, placement->from),
        .to = stored_destination(turn_of(source), canvas, placement->to),
    };
    struct arena *arena = arena_new();
    bool read = read_frame(arena, picture, CLAMP(frame, 0, picture->info.frame_count - 1), job,
                           placement->nearest, error);
    arena_free(arena);
    return read;
}
