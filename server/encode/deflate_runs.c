#include "encode/deflate_runs.h"

#include "encode/bit_writer.h"
#include "encode/hash.h"

#include <isa-l/igzip_lib.h>

enum {
    WORD = 8,
    STRIDE = 2 * WORD, /* bytes that are taken as literals, unless they all repeat the one before */
    SHORTEST_RUN = 3,
    LONGEST_RUN = 258,
    END_OF_BLOCK = 256,
    LONGEST_CODE = 15,
    LENGTH_BITS = 5, /* below the code, in ISA-L's tables for matches */
    /* The code is made from this many pieces of the input, each as long as the longest run. */
    SAMPLES = 64,
};

static inline uint64_t changes_at(const uint8_t *at)
{
    uint64_t word, before;
    memcpy(&word, at, sizeof word);
    memcpy(&before, at - 1, sizeof before);
    return word ^ before;
}

/* How many bytes repeat the one before `start`. 0 if that is less than a stride. */
static inline size_t run_at(const uint8_t *start, const uint8_t *end)
{
    if (changes_at(start) | changes_at(start + WORD))
        return 0;
    const uint8_t *at = start + STRIDE;
    for (; end - at >= WORD; at += WORD)
        if (changes_at(at))
            return at - start + __builtin_ctzll(changes_at(at)) / 8;
    while (at < end && at[0] == at[-1])
        at++;
    return at - start;
}

static int run_symbol(size_t length)
{
    if (length == LONGEST_RUN)
        return ISAL_DEF_LIT_LEN_SYMBOLS - 1;
    int excess = (int)length - SHORTEST_RUN, extra_bits = 29 - __builtin_clz(excess);
    return END_OF_BLOCK + 1 + 4 * extra_bits + (excess >> extra_bits);
}

static void count_symbols(const uint8_t *at, const uint8_t *end, uint64_t *counts)
{
    while (end - at >= STRIDE) {
        size_t run = run_at(at, end);
        for (int i = 0; i < STRIDE && !run; i++)
            counts[at[i]]++;
        if (run)
            counts[run_symbol(run)]++;
        at += run ? run : STRIDE;
    }
}

/* The samples lie unevenly, so that they cannot fall in step with a picture's rows. */
static void choose_code(struct bytes input, struct isal_hufftables *code)
{
    struct isal_huff_histogram histogram = { .dist_histogram[0] = UINT16_MAX };
    uint64_t *counts = histogram.lit_len_histogram;
    size_t step = GREATER(input.size / SAMPLES, LONGEST_RUN);
    uint32_t jitter = 0;
    for (size_t start = 1; start < input.size; start += step, jitter += GOLDEN_RATIO) {
        size_t at = LESSER(start + ((step - LONGEST_RUN) * (uint64_t)jitter >> 32), input.size);
        count_symbols(input.data + at, input.data + LESSER(at + LONGEST_RUN, input.size), counts);
    }
    /* A symbol that the samples lack may still come. */
    for (int i = 0; i < ISAL_DEF_LIT_LEN_SYMBOLS; i++)
        counts[i] = 2 * counts[i] + 1;
    isal_create_hufftables(code, &histogram);
}

static inline void put_header(struct bit_writer *writer, const struct isal_hufftables *code)
{
    const uint8_t last_block = 1;
    bit_writer_put(writer, code->deflate_hdr[0] & ~last_block, 8);
    for (uint32_t i = 1; i < code->deflate_hdr_count; i++)
        bit_writer_put(writer, code->deflate_hdr[i], 8);
    unsigned rest = code->deflate_hdr_extra_bits;
    bit_writer_put(writer, code->deflate_hdr[code->deflate_hdr_count] & ((1U << rest) - 1), rest);
}

static inline void put_symbol(struct bit_writer *writer, const struct isal_hufftables *code, int symbol)
{
    bit_writer_put(writer, code->lit_table[symbol], code->lit_table_sizes[symbol]);
}

static inline void put_four(struct bit_writer *writer, const struct isal_hufftables *code, const uint8_t *at)
{
    uint64_t bits = 0;
    unsigned count = 0;
    for (int i = 3; i >= 0; i--) {
        bits = bits << code->lit_table_sizes[at[i]] | code->lit_table[at[i]];
        count += code->lit_table_sizes[at[i]];
    }
    if (__builtin_expect(count > BIT_WRITER_MOST, 0)) {
        bit_writer_put(writer, (uint32_t)bits, 32);
        bits >>= 32;
        count -= 32;
    }
    bit_writer_put(writer, bits, count);
}

static inline void put_packed(struct bit_writer *writer, uint32_t packed)
{
    bit_writer_put(writer, packed >> LENGTH_BITS, packed % (1 << LENGTH_BITS));
}

/* Returns how much of the run it took, which may leave a byte or two. */
static inline size_t put_run(struct bit_writer *writer, const struct isal_hufftables *code, size_t run)
{
    size_t left = run;
    for (; left >= SHORTEST_RUN; left -= LESSER(left, LONGEST_RUN)) {
        put_packed(writer, code->len_table[LESSER(left, LONGEST_RUN) - SHORTEST_RUN]);
        put_packed(writer, code->dist_table[0]);
    }
    return run - left;
}

static struct bit_writer put_symbols(struct bit_writer writer, const struct isal_hufftables *code,
                                     struct bytes input)
{
    const uint8_t *at = input.data, *end = at + input.size;
    put_symbol(&writer, code, *at++);
    while (end - at >= STRIDE) {
        size_t run = run_at(at, end);
        for (int i = 0; i < STRIDE && !run; i += 4)
            put_four(&writer, code, at + i);
        at += run ? put_run(&writer, code, run) : STRIDE;
    }
    while (at < end)
        put_symbol(&writer, code, *at++);
    put_symbol(&writer, code, END_OF_BLOCK);
    return writer;
}

void deflate_runs(struct bytes input, struct buffer *out)
{
    struct isal_hufftables code;
    choose_code(input, &code);
    size_t most = sizeof code.deflate_hdr + input.size * LONGEST_CODE / 8 + 4 * WORD;
    struct bit_writer writer = { .next = buffer_reserve(out, most) };
    put_header(&writer, &code);
    writer = put_symbols(writer, &code, input);
    bit_writer_put(&writer, 0, 3); /* a stored block */
    out->size = bit_writer_end(&writer) - out->data;
    buffer_append(out, "\0\0\xff\xff", 4); /* of no bytes */
}
