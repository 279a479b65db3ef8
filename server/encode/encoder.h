/*
 * Output formats. Encoding has three steps, which may run in different processes:
 *
 *   plan   once; settles what all frames share, such as a palette
 *   piece  usually for each frame, in any order; depends only on the clip, the plan and the frames' pixels
 *   join   once; puts the pieces into the file
 */
#pragma once

#include "base/adjustments.h"
#include "base/rope.h"
#include "image/image.h"
#include "param/schema.h"

#include <stdio.h>

enum format {
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_APNG,
    FORMAT_GIF,
    FORMAT_WEBP,
    FORMAT_MP4,
    FORMAT_WEBM,
    FORMAT_ZIP,
    FORMAT_SHEET,
    FORMAT_GLB,
    FORMAT_COUNT
};

/* What a byte budget can trade, besides size and frame rate. */
struct fidelity {
    int quality;      /* 1 to 100, for lossy formats */
    int colors;       /* palette entries; 0 for the format's best, which for PNG and APNG is no palette */
    int alpha_levels; /* 0 for all that the format has */
    int color_step;   /* red, green and blue are rounded to multiples of it; 0 or 1 keeps them */
};

struct clip {
    int width, height;
    int frame_count;      /* 1 for a still */
    const double *starts; /* seconds; frame_count + 1 entries, the last being the length. Includes `hold`. */
    double fps;           /* nominal, for formats with one fixed rate */
    int plays;            /* 0 is for ever */
    bool opaque;          /* known to hold for every frame; false promises nothing */
    bool source_plays;    /* so any frame may bring new colours */
    struct fidelity fidelity;
};

enum { FRAMES_KEPT = 3 };

/* Draws frames on demand. */
struct frames {
    /*
     * Frame `index` with straight alpha, and colour 0 where alpha is 0. NULL on failure or cancellation. The
     * FRAMES_KEPT most recently asked for stay valid and cost nothing to ask for again.
     */
    const struct image *(*get)(struct frames *frames, int index, struct error *error);
};

/* So many frames in a row, which together make so many pieces. */
struct batch {
    int frames, pieces;
};

/* Frames from `first` up to but without `end`. */
struct batch_reach {
    int first, end;
};

/* The frames that a piece is made from, in a clip of `frame_count`. */
static inline struct batch_reach batch_reach(struct batch batch, int frame_count, int piece)
{
    int first = piece / batch.pieces * batch.frames;
    return (struct batch_reach){ first, first + LESSER(batch.frames, frame_count - first) };
}

/* A piece as `join` gets it. No other process can share that step, so it reads only the heading. */
struct piece {
    const void *heading; /* the first `heading_size` bytes; NULL if the piece is empty */
    struct excerpt body;
};

/* One process's share of encoding one clip. */
struct encoding {
    struct arena *arena;
    struct clip clip;
    struct frames *frames;
    struct image *batch; /* for `piece`, in a format with `batch`: the frames of that piece's batch */
    struct bytes plan;   /* what `plan` wrote; 16-byte aligned */
    void *scratch;       /* the encoder's own, NULL at first; for reuse, never for results */
    struct adjustments *adjustments; /* `join` may add to it */
    struct splicer *splicer;         /* for `join` to add the bodies of pieces */
    /* The clip's size and 0, unless `join` changes them. */
    int result_width, result_height, sheet_columns;
};

struct encoder {
    const char *media_type;
    const char *extension; /* without the dot */
    bool makes_stills, makes_animations;
    bool has_alpha;      /* otherwise frames arrive over white */
    bool fixed_rate;     /* every frame lasts 1 / fps, so a longer one is repeated */
    bool looks_back;     /* `piece` asks for the frame before its own too */
    double most_fps;     /* 0 for no ceiling; a faster request is slowed to it, keeping its duration */
    size_t heading_size; /* see struct piece */

    /* Optional: fails with format_unavailable when this machine cannot write the format. */
    bool (*available)(struct error *error);
    /* Optional. */
    bool (*plan)(struct encoding *encoding, struct buffer *plan, struct error *error);
    /* Optional, for pieces that cut across frames. A short last batch makes as many as the others. */
    struct batch (*batch)(const struct clip *clip);
    /* Appends to an empty `piece`. NULL when `join` takes the frames itself: in order, and one at a time. */
    bool (*piece)(struct encoding *encoding, int index, struct buffer *piece, struct error *error);
    /*
     * `out` is an empty, seekable file with a descriptor; the caller flushes it and checks for write errors.
     * NULL for GLB, which encode/glb.h writes from a mesh.
     */
    bool (*join)(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error);
};

extern const struct choice format_choices[];

const struct encoder *encoder_for(enum format format);

/* Borrows what `piece` wrote. */
struct piece encoder_piece_of(const struct encoder *encoder, struct bytes written);
