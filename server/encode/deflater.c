#include "encode/deflater.h"

#include <isa-l/igzip_lib.h>

enum { OUTPUT_STEP = 64 * 1024, OPENING_SIZE = 8 };

struct deflater {
    struct isal_zstream stream;
    _Alignas(16) uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    struct buffer *out;
};

struct deflater *deflater_new(struct arena *arena)
{
    return ARENA_NEW(arena, struct deflater);
}

void deflater_begin(struct deflater *deflater, struct buffer *out)
{
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_ZLIB;
    stream->level = 1;
    stream->level_buf = deflater->workspace;
    stream->level_buf_size = sizeof deflater->workspace;
    deflater->out = out;
}

static void run(struct deflater *deflater, struct bytes input, int flush, bool last)
{
    struct isal_zstream *stream = &deflater->stream;
    stream->next_in = (uint8_t *)input.data;
    stream->avail_in = input.size;
    stream->flush = flush;
    stream->end_of_stream = last;
    do {
        stream->next_out = buffer_reserve(deflater->out, OUTPUT_STEP);
        stream->avail_out = OUTPUT_STEP;
        isal_deflate(stream);
        deflater->out->size += OUTPUT_STEP - stream->avail_out;
    } while (stream->avail_in > 0 || (last && stream->internal_state.state != ZSTATE_END));
}

/*
 * When ISA-L 2.30's main loop opens a stream, it hashes the stream's address in place of the second byte, so
 * that now and then the output depends on where memory lies. A flush after a few bytes has its other loop,
 * the one for short input, do the opening.
 */
void deflater_add(struct deflater *deflater, struct bytes input, bool last)
{
    while (input.size > 0 && deflater->stream.internal_state.has_hist == IGZIP_NO_HIST) {
        size_t size = LESSER(input.size, OPENING_SIZE);
        run(deflater, (struct bytes){ input.data, size }, SYNC_FLUSH, false);
        input = (struct bytes){ input.data + size, input.size - size };
    }
    run(deflater, input, NO_FLUSH, last);
}
