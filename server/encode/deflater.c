#include "encode/deflater.h"

#include "encode/deflate_runs.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

enum { OUTPUT_STEP = 64 * 1024, OPENING_SIZE = 8 };

const struct bytes deflater_header = { (const uint8_t *)"\x78\x01", 2 };

struct matcher {
    struct isal_zstream stream;
    _Alignas(16) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
};

struct deflater {
    struct arena *arena;
    struct matcher *matcher; /* made when first needed, being large to clear */
    struct buffer *out;
    struct inflated taken;
    bool matching; /* the matcher is in mid-stream */
};

struct deflater *deflater_new(struct arena *arena)
{
    struct deflater *deflater = ARENA_NEW(arena, struct deflater);
    deflater->arena = arena;
    return deflater;
}

void deflater_begin_part(struct deflater *deflater, struct buffer *out)
{
    deflater->out = out;
    deflater->taken = (struct inflated){ 1, 0 };
    deflater->matching = false;
}

void deflater_begin(struct deflater *deflater, struct buffer *out)
{
    deflater_begin_part(deflater, out);
    buffer_append(out, deflater_header.data, deflater_header.size);
}

static void start_matching(struct deflater *deflater)
{
    if (!deflater->matcher)
        deflater->matcher = ARENA_NEW(deflater->arena, struct matcher);
    struct isal_zstream *stream = &deflater->matcher->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->matcher->workspace;
    stream->level_buf_size = sizeof deflater->matcher->workspace;
}

static void run(struct deflater *deflater, struct bytes input, int flush, bool last)
{
    struct isal_zstream *stream = &deflater->matcher->stream;
    stream->next_in = (uint8_t *)input.data;
    stream->avail_in = input.size;
    stream->flush = flush;
    stream->end_of_stream = last;
    do {
        stream->next_out = buffer_reserve(deflater->out, OUTPUT_STEP);
        stream->avail_out = OUTPUT_STEP;
        isal_deflate(stream);
        deflater->out->size += OUTPUT_STEP - stream->avail_out;
    } while (stream->avail_in > 0 || stream->avail_out == 0 ||
             (last && stream->internal_state.state != ZSTATE_END));
}

/*
 * When ISA-L 2.30's main loop opens a stream, it hashes the stream's address in place of the second byte, so
 * that now and then the output depends on where memory lies. A flush after a few bytes has its other loop,
 * the one for short input, do the opening.
 */
static void add_matches(struct deflater *deflater, struct bytes input, bool last)
{
    if (!deflater->matching)
        start_matching(deflater);
    deflater->matching = true;
    while (input.size > 0 && deflater->matcher->stream.internal_state.has_hist == IGZIP_NO_HIST) {
        size_t size = LESSER(input.size, OPENING_SIZE);
        run(deflater, (struct bytes){ input.data, size }, SYNC_FLUSH, false);
        input = bytes_after(input, size);
    }
    run(deflater, input, NO_FLUSH, last);
}

/* Leaves the output on a byte's boundary. */
static void stop_matching(struct deflater *deflater)
{
    if (deflater->matching)
        run(deflater, bytes_of_text(""), SYNC_FLUSH, false);
    deflater->matching = false;
}

static void append_checksum(struct buffer *out, struct inflated all)
{
    buffer_append(out, &(uint32_t){ htobe32(all.checksum) }, sizeof(uint32_t));
}

void deflater_append_ending(struct buffer *out, struct inflated all)
{
    buffer_append(out, "\3\0", 2); /* an empty last block */
    append_checksum(out, all);
}

void deflater_add(struct deflater *deflater, struct bytes input, enum deflation method, bool last)
{
    deflater->taken.checksum = isal_adler32(deflater->taken.checksum, input.data, input.size);
    deflater->taken.size += input.size;
    if (method == DEFLATE_MATCHES) {
        add_matches(deflater, input, last);
    } else {
        stop_matching(deflater);
        deflate_runs(input, deflater->out);
    }
    if (last)
        (deflater->matching ? append_checksum : deflater_append_ending)(deflater->out, deflater->taken);
}

struct inflated deflater_end_part(struct deflater *deflater)
{
    stop_matching(deflater);
    return deflater->taken;
}

struct inflated deflater_sum(struct inflated first, struct inflated second)
{
    return (struct inflated){ adler32_combine(first.checksum, second.checksum, (z_off_t)second.size),
                              first.size + second.size };
}
