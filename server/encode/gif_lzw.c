/*
 * Whether a string goes on cannot be predicted in a photograph, so the inner loop has no branch on it. The
 * table is small enough to stay in the cache, and forgets a string when another wants its slot: an encoder is
 * free to use a shorter one.
 */
#include "encode/gif_lzw.h"

#include <endian.h>
#include <string.h>

enum {
    CODE_BITS = 12,
    CODE_LIMIT = 1 << CODE_BITS,
    LEAST_INDEX_BITS = 2,
    SLOT_BITS = 15,
    BLOCK_SIZE = 255,
};

struct lzw {
    /* From the top: the last index of a string, the code of the rest of it, and its own code. */
    uint32_t table[1 << SLOT_BITS];
    uint16_t codes[CODE_LIMIT + 1];
    struct buffer *packed;
};

struct bit_writer {
    struct buffer *out;
    uint64_t waiting;
    int waiting_count;
};

struct lzw *lzw_new(struct arena *arena)
{
    struct lzw *lzw = ARENA_NEW(arena, struct lzw);
    lzw->packed = buffer_new(arena);
    return lzw;
}

/* Codes as many indices as one table holds, and moves `*next` past them. Returns the number of codes. */
static int find_codes(struct lzw *lzw, const uint8_t **next, const uint8_t *end, uint32_t first_free)
{
    /* No string has the last code before it, so this matches nothing. */
    memset(lzw->table, 0xFF, sizeof lzw->table);
    const uint8_t *at = *next;
    uint32_t code = *at++;
    uint32_t free_code = first_free;
    for (; at < end && free_code < CODE_LIMIT - 1; at++) {
        uint32_t index = *at;
        uint32_t *slot = &lzw->table[code ^ (index * 0x9E3779B1 >> (32 - SLOT_BITS))];
        uint32_t key = (index << CODE_BITS | code) << CODE_BITS;
        uint32_t known = *slot ^ key;
        uint32_t is_new = known >= CODE_LIMIT;
        uint32_t mask = -is_new;
        lzw->codes[free_code - first_free] = (uint16_t)code;
        *slot = key | (known ^ ((known ^ free_code) & mask));
        code = __builtin_expect_with_probability(is_new, 1, 0.5) ? index : known;
        free_code += is_new;
    }
    lzw->codes[free_code - first_free] = (uint16_t)code;
    *next = at;
    return (int)(free_code - first_free) + 1;
}

/* The codes follow a clear code, and each but the first adds a string to the decoder's table. */
static void write_codes(struct bit_writer *writer, const uint16_t *codes, int count, int first_free,
                        int width)
{
    uint8_t *out = buffer_reserve(writer->out, (size_t)count * 2 + sizeof writer->waiting);
    uint64_t waiting = writer->waiting;
    int waiting_count = writer->waiting_count;
    for (int i = 0; i < count; i++) {
        width += first_free + i - 1 == 1 << width;
        waiting |= (uint64_t)codes[i] << waiting_count;
        waiting_count += width;
        uint64_t little_endian = htole64(waiting);
        memcpy(out, &little_endian, sizeof little_endian);
        out += waiting_count >> 3;
        waiting >>= waiting_count & ~7;
        waiting_count &= 7;
    }
    *writer = (struct bit_writer){ writer->out, waiting, waiting_count };
    writer->out->size = (size_t)(out - writer->out->data);
}

static void write_blocks(struct bytes packed, struct buffer *out)
{
    buffer_reserve(out, packed.size + packed.size / BLOCK_SIZE + 2);
    for (size_t at = 0; at < packed.size; at += BLOCK_SIZE) {
        uint8_t size = (uint8_t)LESSER(packed.size - at, BLOCK_SIZE);
        buffer_append(out, &size, 1);
        buffer_append(out, packed.data + at, size);
    }
    buffer_append(out, "", 1);
}

void lzw_compress(struct lzw *lzw, const uint8_t *indices, size_t count, int bits, struct buffer *out)
{
    uint8_t index_bits = (uint8_t)GREATER(bits, LEAST_INDEX_BITS);
    uint16_t clear_code = (uint16_t)(1 << index_bits);
    uint16_t end_code = clear_code + 1;
    int first_free = clear_code + 2;
    struct bit_writer writer = { .out = lzw->packed };
    lzw->packed->size = 0;
    write_codes(&writer, &clear_code, 1, first_free, index_bits + 1);
    for (const uint8_t *end = indices + count; indices < end;) {
        int code_count = find_codes(lzw, &indices, end, (uint32_t)first_free);
        lzw->codes[code_count++] = indices < end ? clear_code : end_code;
        write_codes(&writer, lzw->codes, code_count, first_free, index_bits + 1);
    }
    /* The last, partial byte is in place already. */
    lzw->packed->size += writer.waiting_count > 0;
    buffer_append(out, &index_bits, 1);
    write_blocks(buffer_bytes(lzw->packed), out);
}
