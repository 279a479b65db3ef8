/* Prefix codes, as WebP's lossless bitstream lays them out. */
#pragma once

#include "encode/bit_writer.h"

enum { PREFIX_MOST_SYMBOLS = 280 };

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
