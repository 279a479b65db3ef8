/*
 * Each index costs a table lookup that waits for the one before, so a busy image is cut into LANES stretches
 * whose lookups overlap. Each stretch starts a new table, as the coder does every few thousand codes anyway.
 *
 * Whether a string goes on cannot be predicted in a photograph, so the inner loop has no branch on it. A
 * table forgets a string when another wants its slot: an encoder is free to use a shorter one. Runs of index
 * 0, which is whatever a frame leaves unpainted, are crossed a whole string at a time.
 */
#include "encode/gif_lzw.h"

#include "encode/bit_writer.h"
#include "encode/hash.h"

enum {
    CODE_BITS = 12,
    CODE_LIMIT = 1 << CODE_BITS,
    LEAST_INDEX_BITS = 2,
    SINGLE = CODE_LIMIT, /* marks the code of a string of one index, until it is written */
    INDEX_SHIFT = CODE_BITS + 1,
    STAMP_SHIFT = INDEX_SHIFT + 8,
    SLOT_BITS = 15,
    BLOCK_SIZE = 255,
};

enum {
    LANES = 4,
    STRIDE = 16,                /* indices that each lane takes between checks */
    LEAST_SHARED_STRIDES = 2048 /* with less work than this, the extra tables would cost bytes */
};

struct lane {
    const uint8_t *at, *end;
    uint32_t code; /* of the string that ends before `at` */
    uint32_t first_free, free_code;
    uint32_t stamp; /* shifted; counts tables, so that starting one needs no wiping */
    /* From the top: the stamp, the last index of a string, and its code. The slot implies the rest of it. */
    uint32_t table[1 << SLOT_BITS];
    uint16_t codes[CODE_LIMIT + 1]; /* to be written, from `first_free` on */
    /* The strings of nothing but index 0: their codes by length, up to `longest_run`, and the reverse. */
    uint16_t run_codes[CODE_LIMIT], run_lengths[2 * SINGLE];
    size_t longest_run;
    struct buffer *packed; /* whole bytes; `bits` holds what follows them */
    struct bit_writer bits;
};

struct lzw {
    struct lane lanes[LANES];
    struct buffer *packed;
};

struct lzw *lzw_new(struct arena *arena)
{
    struct lzw *lzw = ARENA_NEW(arena, struct lzw);
    lzw->packed = buffer_new(arena);
    for (int i = 0; i < LANES; i++)
        lzw->lanes[i].packed = buffer_new(arena);
    return lzw;
}

static void start_table(struct lane *lane)
{
    lane->stamp += 1 << STAMP_SHIFT;
    if (lane->stamp == 0) {
        memset(lane->table, 0, sizeof lane->table);
        lane->stamp = 1 << STAMP_SHIFT;
    }
    lane->code = SINGLE | *lane->at++;
    lane->free_code = lane->first_free;
    lane->longest_run = 1;
    lane->run_codes[1] = SINGLE;
    lane->run_lengths[SINGLE] = 1;
}

/* Each code but the first adds a string to the decoder's table, and codes widen as that grows. */
VECTORISED static void finish_table(struct lane *lane, uint16_t last_code)
{
    uint16_t *codes = lane->codes;
    uint32_t at = lane->first_free, end = lane->free_code + 2;
    codes[end - 2] = (uint16_t)lane->code;
    codes[end - 1] = last_code;
    for (uint32_t i = at; i < end; i++)
        codes[i] &= CODE_LIMIT - 1;
    struct bit_writer bits = lane->bits;
    bits.next = buffer_reserve(lane->packed, sizeof lane->codes);
    for (unsigned width = 32 - __builtin_clz(at); at < end; width++) {
        uint32_t stop = LESSER(end, (1U << width) + 1);
        for (; at + 4 <= stop; at += 4) {
            uint64_t low = codes[at] | codes[at + 1] << width, high = codes[at + 2] | codes[at + 3] << width;
            bit_writer_put(&bits, low | high << 2 * width, 4 * width);
        }
        for (; at < stop; at++)
            bit_writer_put(&bits, codes[at], width);
    }
    lane->bits = bits;
    lane->packed->size = (size_t)(bits.next - lane->packed->data);
}

static inline uint32_t scatter(uint32_t index)
{
    return hash_bits(index, SLOT_BITS);
}

static inline uint32_t tag_of(const struct lane *lane, uint32_t index)
{
    return lane->stamp | index << INDEX_SHIFT;
}

/* The caller has the lane's `code` and `free_code`, so that they can stay in registers. */
static inline void take_index(struct lane *lane, uint32_t single, uint32_t scattered, uint32_t tag,
                              uint32_t *code, uint32_t *free_code)
{
    uint32_t *slot = &lane->table[*code ^ scattered];
    uint32_t known = *slot ^ tag; /* above every code unless the tag matches */
    lane->codes[*free_code] = (uint16_t)*code;
    *slot = tag | LESSER(known, *free_code);
    *code = LESSER(known, single);
    *free_code += *code / SINGLE;
}

static inline void take_one(struct lane *lane)
{
    uint32_t index = *lane->at++;
    take_index(lane, SINGLE | index, scatter(index), tag_of(lane, index), &lane->code, &lane->free_code);
}

__attribute__((always_inline)) static inline void take_strides(struct lane *lanes, int count)
{
    uint32_t singles[LANES][STRIDE], scattered[LANES][STRIDE], tags[LANES][STRIDE];
    uint32_t code[LANES], free_code[LANES];
    for (int n = 0; n < count; n++) {
#pragma GCC unroll 1
        for (int i = 0; i < STRIDE; i++) {
            uint32_t index = lanes[n].at[i];
            singles[n][i] = SINGLE | index;
            scattered[n][i] = scatter(index);
            tags[n][i] = tag_of(&lanes[n], index);
        }
        lanes[n].at += STRIDE;
        code[n] = lanes[n].code, free_code[n] = lanes[n].free_code;
    }
    for (int i = 0; i < STRIDE; i++)
        for (int n = 0; n < count; n++)
            take_index(&lanes[n], singles[n][i], scattered[n][i], tags[n][i], &code[n], &free_code[n]);
    for (int n = 0; n < count; n++)
        lanes[n].code = code[n], lanes[n].free_code = free_code[n];
}

static inline bool is_blank(const uint8_t *stride)
{
    return memcmp(stride, (const uint8_t[STRIDE]){ 0 }, STRIDE) == 0;
}

static inline bool has_room(const struct lane *lane)
{
    return lane->free_code < CODE_LIMIT - STRIDE - 1;
}

static void learn_longer_runs(struct lane *lane)
{
    for (uint32_t code; (code = lane->table[lane->run_codes[lane->longest_run] ^ scatter(0)] ^
                                tag_of(lane, 0)) < CODE_LIMIT;) {
        lane->run_codes[++lane->longest_run] = (uint16_t)code;
        lane->run_lengths[code] = (uint16_t)lane->longest_run;
    }
}

/* Finds the same strings as take_one would in the blank strides ahead, until they end or the table is full.
 */
static void cross_run(struct lane *lane)
{
    for (const uint8_t *blank_end = lane->at; has_room(lane); take_one(lane)) {
        learn_longer_runs(lane);
        while (blank_end <= lane->at + lane->longest_run && lane->end - blank_end >= STRIDE &&
               is_blank(blank_end))
            blank_end += STRIDE;
        size_t length = lane->run_lengths[lane->code];
        if (length > 0 && length <= lane->longest_run && lane->run_codes[length] == lane->code) {
            size_t leap = LESSER(lane->longest_run - length, (size_t)(blank_end - lane->at));
            lane->code = lane->run_codes[length + leap];
            lane->at += leap;
        }
        if (lane->at == blank_end)
            return;
    }
}

/* Makes room for a stride of codes, and moves on to a stride that is not blank. False when none is left. */
static inline bool find_stride(struct lane *lane)
{
    while (lane->at < lane->end) {
        if (!has_room(lane)) {
            finish_table(lane, (uint16_t)(lane->first_free - 2));
            start_table(lane);
        }
        if (lane->end - lane->at < STRIDE)
            return false;
        if (!is_blank(lane->at))
            return true;
        cross_run(lane);
    }
    return false;
}

VECTORISED static void code_together(struct lane *lanes)
{
    for (;; take_strides(lanes, LANES))
        for (int n = 0; n < LANES; n++)
            if (!find_stride(&lanes[n]))
                return;
}

static void code_rest(struct lane *lane, uint16_t last_code)
{
    while (find_stride(lane))
        take_strides(lane, 1);
    while (lane->at < lane->end)
        take_one(lane);
    finish_table(lane, last_code);
}

/* Gives the lanes equal numbers of strides that are not blank, or the first all. Returns how many have work.
 */
static int share_out(struct lane *lanes, const uint8_t *indices, size_t count)
{
    size_t work = 0;
    for (size_t at = 0; at + STRIDE <= count; at += STRIDE)
        work += !is_blank(indices + at);
    int used = work < LEAST_SHARED_STRIDES ? 1 : LANES;
    const uint8_t *at = indices;
    for (int n = 0; n < used; n++) {
        lanes[n].at = at;
        for (size_t taken = 0; n + 1 < used && taken < work / LANES; at += STRIDE)
            taken += !is_blank(at);
        lanes[n].end = n + 1 < used ? at : indices + count;
    }
    return used;
}

static void append_bits(struct bit_writer *writer, const struct lane *lane)
{
    struct bit_writer bits = *writer;
    for (size_t at = 0; at < lane->packed->size; at += BIT_WRITER_MOST / 8) {
        uint64_t word;
        memcpy(&word, lane->packed->data + at, sizeof word);
        unsigned count = LESSER((lane->packed->size - at) * 8, BIT_WRITER_MOST);
        bit_writer_put(&bits, word & ((1ULL << count) - 1), count);
    }
    bit_writer_put(&bits, lane->bits.pending, lane->bits.count);
    *writer = bits;
}

static struct bytes join_lanes(struct lzw *lzw, int used, int index_bits)
{
    size_t room = 2 * sizeof(uint64_t);
    for (int n = 0; n < used; n++)
        room += lzw->lanes[n].packed->size;
    struct bit_writer bits = { .next = buffer_reserve(lzw->packed, room) };
    bit_writer_put(&bits, 1U << index_bits, index_bits + 1); /* a clear code */
    for (int n = 0; n < used; n++)
        append_bits(&bits, &lzw->lanes[n]);
    return (struct bytes){ lzw->packed->data, (size_t)(bit_writer_end(&bits) - lzw->packed->data) };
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
    uint16_t clear_code = (uint16_t)(1 << index_bits), end_code = clear_code + 1;
    int used = share_out(lzw->lanes, indices, count);
    for (struct lane *lane = lzw->lanes; lane < lzw->lanes + used; lane++) {
        lane->first_free = end_code + 1;
        lane->packed->size = 0;
        lane->bits = (struct bit_writer){ 0 };
        start_table(lane);
    }
    if (used == LANES)
        code_together(lzw->lanes);
    for (int n = 0; n < used; n++)
        code_rest(&lzw->lanes[n], n + 1 < used ? clear_code : end_code);
    buffer_append(out, &index_bits, 1);
    write_blocks(join_lanes(lzw, used, index_bits), out);
}
