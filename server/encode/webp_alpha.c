#include "encode/webp_alpha.h"

#include "encode/prefix_code.h"

#include <math.h>

/* The numbers in these three are the format's. */
enum filter { FILTER_NONE, FILTER_LEFT, FILTER_ABOVE, FILTER_GRADIENT, FILTER_COUNT };
enum source { FROM_ABOVE, FROM_LEFT };
enum {
    COMPRESSED = 1,
    PALETTE_TRANSFORM = 3,
    LITERALS = 256,
    LENGTH_SYMBOLS = 24,
    SOURCE_SYMBOLS = 40,
    LONGEST_COPY = 4096
};

enum { WORD = 4, SHORTEST_COPY = 8, SAMPLED_ROW_STEP = 16, HEADER_ROOM = 1024 };

struct webp_alpha {
    struct buffer *residuals, *copies, *chunk;
};

struct copy {
    uint32_t start;
    uint16_t length, source;
};

struct counts {
    uint32_t values[LITERALS + LENGTH_SYMBOLS], sources[SOURCE_SYMBOLS];
};

struct webp_alpha *webp_alpha_new(struct arena *arena)
{
    struct webp_alpha *alpha = ARENA_NEW(arena, struct webp_alpha);
    *alpha = (struct webp_alpha){ buffer_new(arena), buffer_new(arena), buffer_new(arena) };
    return alpha;
}

VECTORISED static void filter_row(const uint8_t *plane, int width, int y, enum filter filter,
                                  uint8_t *restrict out)
{
    const uint8_t *row = plane + (size_t)y * width, *above = y > 0 ? row - width : row;
    out[0] = row[0] - (y > 0 ? above[0] : 0);
    if (filter == FILTER_NONE)
        memcpy(out, row, width);
    else if (filter == FILTER_LEFT || y == 0)
        for (int x = 1; x < width; x++)
            out[x] = row[x] - row[x - 1];
    else if (filter == FILTER_ABOVE)
        for (int x = 1; x < width; x++)
            out[x] = row[x] - above[x];
    else
        for (int x = 1; x < width; x++) {
            int16_t guess = row[x - 1] + above[x] - above[x - 1];
            out[x] = row[x] - CLAMP(guess, 0, UINT8_MAX);
        }
}

/* The entropy, in bits, of those values in a few rows that do not just repeat the one before. */
static float estimate(const uint8_t *plane, int width, int height, enum filter filter, uint8_t *row)
{
    uint32_t counts[LITERALS] = { 0 }, total = 0;
    for (int y = LESSER(SAMPLED_ROW_STEP, height) / 2; y < height; y += SAMPLED_ROW_STEP) {
        filter_row(plane, width, y, filter, row);
        for (int x = 2; x < width; x++)
            if ((row[x] != row[x - 1]) | (row[x] != row[x - 2]))
                counts[row[x]]++, total++;
    }
    float bits = 0;
    for (int value = 0; value < LITERALS; value++)
        if (counts[value] > 0)
            bits += counts[value] * log2f((float)total / counts[value]);
    return bits;
}

static enum filter choose_filter(const uint8_t *plane, int width, int height, uint8_t *row)
{
    enum filter best = FILTER_NONE;
    float least = INFINITY;
    for (enum filter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        float bits = estimate(plane, width, height, filter, row);
        if (bits < least)
            least = bits, best = filter;
    }
    return best;
}

/* How many bytes from `at` on equal those `distance` before them. Reads up to 7 bytes past `most`. */
static inline size_t match_length(const uint8_t *at, size_t distance, size_t most)
{
    size_t length = 0;
    for (uint64_t here, there; length < most; length += sizeof here) {
        memcpy(&here, at + length, sizeof here);
        memcpy(&there, at + length - distance, sizeof there);
        if (here != there) {
            length += __builtin_ctzll(here ^ there) / 8;
            break;
        }
    }
    return LESSER(length, most);
}

/* A copy's length is a symbol for its top two bits, and then the rest as they are. */
static inline unsigned extra_bits(unsigned length)
{
    return 30 - __builtin_clz(length - 1);
}

static inline unsigned length_symbol(unsigned length)
{
    return LITERALS + 2 * extra_bits(length) + ((length - 1) >> extra_bits(length));
}

static inline bool word_repeats(const uint8_t *at, size_t distance)
{
    return memcmp(at, at - distance, WORD) == 0;
}

/* The longest copy that covers `at` and starts at `floor` or later. */
static inline struct copy copy_around(const uint8_t *values, size_t size, size_t width, size_t floor,
                                      size_t at)
{
    size_t most = LESSER(size - at, LONGEST_COPY), left = match_length(values + at, 1, most);
    size_t above = at < width ? 0 : match_length(values + at, width, most);
    size_t distance = left >= above ? 1 : width, end = at + GREATER(left, above);
    while (at > GREATER(floor, distance) && end - at < LONGEST_COPY &&
           values[at - 1] == values[at - 1 - distance])
        at--;
    return (struct copy){ at, end - at, left >= above ? FROM_LEFT : FROM_ABOVE };
}

/*
 * Looks only at every WORD-th place, which passes quickly over dust. The list ends with a copy of no length,
 * at the end of the values.
 */
static void find_copies(const uint8_t *values, size_t size, size_t width, struct buffer *copies)
{
    for (size_t at = 1, floor = 1; at + WORD <= size;) {
        struct copy copy = { 0 };
        if (word_repeats(values + at, 1) || (at >= width && word_repeats(values + at, width)))
            copy = copy_around(values, size, width, floor, at);
        at += WORD;
        if (copy.length >= SHORTEST_COPY) {
            buffer_append(copies, &copy, sizeof copy);
            at = floor = copy.start + copy.length;
        }
    }
    buffer_append(copies, &(struct copy){ .start = size }, sizeof(struct copy));
}

static struct counts count_symbols(const uint8_t *values, const struct copy *copy)
{
    struct counts counts = { 0 };
    for (size_t i = 0;; i += copy++->length) {
        for (size_t end = copy->start; i < end; i++)
            counts.values[values[i]]++;
        if (copy->length == 0)
            return counts;
        counts.values[length_symbol(copy->length)]++;
        counts.sources[copy->source]++;
    }
}

/* The transform that lets each bit of a value stand for a pixel: a palette of clear and opaque. */
static void declare_bits(struct bit_writer *writer)
{
    const uint32_t counts[LITERALS + LENGTH_SYMBOLS] = { [0] = 1, [UINT8_MAX] = 1 };
    struct prefix_code code;
    bit_writer_put(writer, 1 | PALETTE_TRANSFORM << 1, 3);
    bit_writer_put(writer, 2 - 1, 8); /* entries */
    bit_writer_put(writer, 0, 1);     /* no colour cache */
    prefix_code_declare(writer, counts, COUNT_OF(counts), &code);
    for (int unused_code = 0; unused_code < 4; unused_code++)
        prefix_code_declare_zero(writer);
    prefix_code_put(writer, &code, 0);
    prefix_code_put(writer, &code, UINT8_MAX);
}

/* A lossless picture without its header, the values being its green. Returns the end of what it wrote. */
static uint8_t *write_stream(const uint8_t *values, bool are_bits, const struct copy *copy,
                             const struct counts *counts, uint8_t *out)
{
    struct bit_writer header = { .next = out };
    struct prefix_code value_code, source_code;
    if (are_bits)
        declare_bits(&header);
    bit_writer_put(&header, 0, 3); /* no further transform, no colour cache, one set of codes */
    prefix_code_declare(&header, counts->values, COUNT_OF(counts->values), &value_code);
    for (int unused_channel = 0; unused_channel < 3; unused_channel++)
        prefix_code_declare_zero(&header);
    prefix_code_declare(&header, counts->sources, COUNT_OF(counts->sources), &source_code);

    struct bit_writer writer = header; /* a copy whose address stays here can live in registers */
    for (size_t i = 0;; i += copy++->length) {
        prefix_code_put_all(&writer, &value_code, values + i, copy->start - i);
        i = copy->start;
        if (copy->length == 0)
            return bit_writer_end(&writer);
        unsigned extra = extra_bits(copy->length);
        prefix_code_put(&writer, &value_code, length_symbol(copy->length));
        bit_writer_put(&writer, (copy->length - 1U) & ((1U << extra) - 1), extra);
        prefix_code_put(&writer, &source_code, copy->source);
    }
}

/* Eight pixels to a value, the first in its lowest bit. Gives up at a row with partial alpha. */
VECTORISED static bool pack_bits(const uint8_t *plane, int width, int height, uint8_t *restrict out)
{
    for (int y = 0; y < height; y++, plane += width) {
        uint8_t partial = 0;
        for (int x = 0; x < width; x++)
            partial |= (uint8_t)(plane[x] + 1) >> 1;
        if (partial)
            return false;
        for (int x = 0; x < width; x += 8) {
            uint64_t eight = 0;
            if (x + 8 <= width)
                memcpy(&eight, plane + x, 8);
            else
                memcpy(&eight, plane + x, width - x);
            *out++ = (eight & 0x8040201008040201) * 0x0101010101010101 >> 56;
        }
    }
    return true;
}

struct bytes webp_alpha_encode(struct webp_alpha *alpha, const uint8_t *plane, int width, int height)
{
    uint8_t *residuals = buffer_reserve(alpha->residuals, (size_t)width * height + sizeof(uint64_t));
    bool are_bits = pack_bits(plane, width, height, residuals);
    enum filter filter = are_bits ? FILTER_NONE : choose_filter(plane, width, height, residuals);
    for (int y = 0; y < height && !are_bits; y++)
        filter_row(plane, width, y, filter, residuals + (size_t)y * width);
    size_t row_size = are_bits ? (width + 7) / 8 : width, size = row_size * height;
    memset(residuals + size, 0, sizeof(uint64_t));

    alpha->copies->size = 0;
    find_copies(residuals, size, row_size, alpha->copies);
    struct counts counts = count_symbols(residuals, (const struct copy *)alpha->copies->data);

    uint8_t *chunk = buffer_reserve(alpha->chunk, HEADER_ROOM + 2 * size); /* no value takes two bytes */
    chunk[0] = COMPRESSED | filter << 2;
    uint8_t *end =
        write_stream(residuals, are_bits, (const struct copy *)alpha->copies->data, &counts, chunk + 1);
    return (struct bytes){ chunk, end - chunk };
}
