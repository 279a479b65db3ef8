/* Packs bits, the lowest first, as both GIF and WebP's lossless bitstream do. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { BIT_WRITER_MOST = 56 }; /* bits at a time */

/* `next` needs 8 bytes of room beyond the last one written. The pending bits are in place there too. */
struct bit_writer {
    uint8_t *next;
    uint64_t pending;
    unsigned count; /* of pending bits, under 8 */
};

static inline void bit_writer_put(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->pending |= bits << writer->count;
    writer->count += count;
    memcpy(writer->next, &writer->pending, sizeof writer->pending);
    writer->next += writer->count / 8;
    writer->pending >>= writer->count & ~7U;
    writer->count %= 8;
}

/* Just past the last byte that holds any bits. */
static inline uint8_t *bit_writer_end(const struct bit_writer *writer)
{
    return writer->next + (writer->count > 0);
}
