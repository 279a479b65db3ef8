/* Bits and prefix codes, as WebP's lossless bitstream lays them out. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { PREFIX_MOST_SYMBOLS = 280 };

/* Writes the lowest bit first. `next` needs 8 bytes of room beyond the last one written. */
struct bit_writer {
    uint8_t *next;
    uint64_t pending;
    unsigned count; /* of pending bits, under 8 */
};

/* At most 56 bits. */
static inline void bit_writer_put(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->pending |= bits << writer->count;
    writer->count += count;
    memcpy(writer->next, &writer->pending, sizeof writer->pending);
    writer->next += writer->count / 8;
    writer->pending >>= writer->count & ~7U;
    writer->count %= 8;
}

struct prefix_code {
    uint16_t bits[PREFIX_MOST_SYMBOLS];
    uint8_t lengths[PREFIX_MOST_SYMBOLS];
};

/* Makes a Huffman code for symbols that occur `counts` times each, and writes its description. */
void prefix_code_declare(struct bit_writer *writer, const uint32_t *counts, int symbols,
                         struct prefix_code *code);

/* Describes a code whose only symbol is 0, which then takes no bits. */
void prefix_code_declare_zero(struct bit_writer *writer);

static inline void prefix_code_put(struct bit_writer *writer, const struct prefix_code *code, unsigned symbol)
{
    bit_writer_put(writer, code->bits[symbol], code->lengths[symbol]);
}
