/* Prefix codes, as WebP's lossless bitstream lays them out. */
#pragma once

#include "encode/bit_writer.h"

enum {
    PREFIX_MOST_SYMBOLS = 280,
    PREFIX_LONGEST = 14 /* bits; one under the format's limit, so that four fit a write */
};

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

static inline void prefix_code_put_all(struct bit_writer *writer, const struct prefix_code *code,
                                       const uint8_t *symbols, size_t count)
{
    enum { AT_ONCE = BIT_WRITER_MOST / PREFIX_LONGEST };
    for (; count >= AT_ONCE; count -= AT_ONCE) {
        uint64_t bits = 0;
        unsigned length = 0;
        for (int i = 0; i < AT_ONCE; i++, symbols++) {
            bits |= (uint64_t)code->bits[*symbols] << length;
            length += code->lengths[*symbols];
        }
        bit_writer_put(writer, bits, length);
    }
    while (count-- > 0)
        prefix_code_put(writer, code, *symbols++);
}
