#include "render/budget_probe.h"

#include "base/descriptor.h"
#include "base/memfile.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 5,
    SHORT_CLIP = 8, /* frames; this many cost no more to encode than the samples and their neighbours do */
    BYTES_AROUND_A_PIECE = 24,
};

/* How many times too large an estimate may be: from sample frames, and from a short clip before it is scaled.
 */
static const double SAMPLING_DOUBT = 1.5, SHORT_CLIP_DOUBT = 1.15;

static void free_arena(void *arena)
{
    arena_free(arena);
}

/* Decoding a large source again would cost more than the whole probe. */
static struct take *reopen(struct take *old, struct trade trade, struct error *error)
{
    struct arena *copies = arena_new();
    struct bytes fitted[BINDING_MOST_PICTURES] = { 0 };
    for (int slot = 0; slot < old->production->binding->picture_count; slot++) {
        const struct image *picture = &old->artwork.pictures[slot];
        size_t size = image_size(picture);
        fitted[slot] = (struct bytes){ memcpy(arena_alloc(copies, size), picture->pixels, size), size };
    }
    struct take *take = take_open(old->production, trade, fitted, error);
    if (take)
        arena_defer(take->arena, free_arena, copies);
    else
        arena_free(copies);
    return take;
}

bool prober_turn_to(struct prober *prober, struct trade trade, struct error *error)
{
    struct take *old = prober->take;
    bool same_size =
        old && old->trade.size.width == trade.size.width && old->trade.size.height == trade.size.height;
    if (same_size && old->trade.fps == trade.fps) {
        old->trade.fidelity = old->encoding.clip.fidelity = trade.fidelity;
        return true;
    }
    prober->take = same_size ? reopen(old, trade, error) : take_open(prober->production, trade, NULL, error);
    take_free(old);
    return prober->take;
}

static bool measure_whole(struct take *take, double *bytes, struct error *error)
{
    int file = memfile_new(error);
    bool written = file >= 0 && take_whole(take, NULL, file, error);
    *bytes = (double)descriptor_size(file);
    descriptor_close(&file);
    return written;
}

/* The first frame is whole, so it stands for itself; each other sample stands for the frames around it. */
static bool measure_samples(struct take *take, double *bytes, struct error *error)
{
    struct buffer *piece = buffer_new(take->arena);
    double frames_per_sample = (take->timeline.frame_count - 1.0) / SAMPLES;
    *bytes = (double)take->encoding.plan.size;
    for (int sample = 0; sample <= SAMPLES; sample++) {
        piece->size = 0;
        if (!take_piece(take, sample ? 1 + (int)((sample - 0.5) * frames_per_sample) : 0, piece, error))
            return false;
        *bytes += (double)(piece->size + (piece->size ? BYTES_AROUND_A_PIECE : 0)) *
                  (sample ? frames_per_sample : 1);
    }
    return true;
}

/* Works on a copy that shares the painter, to keep the encoder's plan, scratch and notes out of the take. */
static bool measure(struct take trial, bool by_samples, double *bytes, struct error *error)
{
    trial.arena = trial.encoding.arena = arena_new();
    trial.encoding.adjustments = &trial.adjustments;
    bool measured =
        take_plan(&trial, error) && (by_samples ? measure_samples : measure_whole)(&trial, bytes, error);
    arena_free(trial.arena);
    return measured;
}

bool prober_measure(struct prober *prober, int step, struct sighting *sighting, struct error *error)
{
    const struct ladder *ladder = prober->ladder;
    struct trade trade = ladder_trade(ladder, step);
    double frame_count = trade.fps > 0 ? round(trade.fps * ladder->seconds) : ladder->frame_count;
    const struct encoder *encoder = prober->production->encoder;
    bool is_long = frame_count > SHORT_CLIP, by_samples = is_long && encoder->piece && !encoder->batch;
    if (is_long && !by_samples)
        trade.fps = SHORT_CLIP / ladder->seconds;
    double bytes;
    if (!prober_turn_to(prober, trade, error) || !measure(*prober->take, by_samples, &bytes, error))
        return false;
    *sighting = (struct sighting){ step, bytes, !is_long, bytes };
    if (by_samples) {
        sighting->least_bytes /= SAMPLING_DOUBT;
    } else if (is_long) {
        /* At the real rate, dust grows in proportion, and a picture at rest hardly at all. */
        sighting->bytes *= (frame_count - 1) / (SHORT_CLIP - 1);
        sighting->least_bytes /= SHORT_CLIP_DOUBT;
    }
    return true;
}
