/*
 * Huffman decoding for a JPEG that is being shrunk. Decoding every coefficient is two thirds of a thumbnail's
 * cost, and most are never used. This takes the place of libjpeg's entropy decoder and steps over those
 * several at a time. It judges nothing: at anything irregular it stops.
 */
#include "image/jpeg_shrink.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>

enum {
    PEEK_BITS = 11,
    LONGEST_CODE = 16,
    /* Advances that leave any block: at its end-of-block code, and where a table has no answer. */
    BLOCK_END = 2 * DCTSIZE2,
    UNKNOWN = DCTSIZE2,
    /* No coefficient takes more than 4 bytes, and the reader looks 8 ahead. */
    LARGEST_MCU = D_MAX_BLOCKS_IN_MCU * DCTSIZE2 * 4 + 8,
    WINDOW_SIZE = 4 * LARGEST_MCU,
    MOST_SPARE_BYTES = 8, /* after the last block */
    RESTART_CYCLE = 8,
};

/* One code and the value after it. */
struct step {
    uint8_t bits;    /* of both; 0 for no code */
    uint8_t advance; /* in coefficients */
    uint16_t mask;   /* of the value */
};

/* As many steps as have their codes within PEEK_BITS. */
struct leap {
    uint8_t bits, advance;
};

/* A Huffman table, indexed by the next PEEK_BITS. */
struct code {
    struct step steps[1 << PEEK_BITS];
    struct leap leaps[1 << PEEK_BITS];
    /* By length: the first code that is too high for it, and what turns a code into an index of `symbols`. */
    int limits[LONGEST_CODE + 1], offsets[LONGEST_CODE + 1];
    const uint8_t *symbols;
};

struct channel {
    const struct code *dc, *ac;
    int wanted; /* coefficients, in the file's order */
    unsigned dc_value;
};

struct skim {
    struct channel channels[MAX_COMPS_IN_SCAN];
    size_t mcus_done;
    size_t position, size; /* in the window: bits read, bytes held */
    bool at_marker;        /* or at the file's end; the window holds all that comes before */
    uint8_t window[WINDOW_SIZE + LARGEST_MCU]; /* the next of the scan's bytes, without their stuffing */
};

/* Both hold the next bits at their top. `soon` has fewer, but is ready without waiting for a load. */
struct cursor {
    const uint8_t *window;
    size_t position;
    uint64_t word, soon;
};

/* DC symbols are below 16, and their advance is not used. */
static struct step step_of(int length, int symbol)
{
    int zeros = symbol >> 4, size = symbol & 15;
    return (struct step){ length + size, size || zeros == 15 ? zeros + 1 : BLOCK_END, (1 << size) - 1 };
}

static struct leap leap_of(const struct code *code, unsigned peeked)
{
    int bits = 0, advance = 0;
    while (bits < PEEK_BITS && advance < BLOCK_END) {
        struct step step = code->steps[(peeked << bits) % COUNT_OF(code->steps)];
        int code_end = bits + step.bits - __builtin_ctz(step.mask + 1);
        if (!step.bits || code_end > PEEK_BITS || advance + step.advance % BLOCK_END >= DCTSIZE2)
            break;
        bits += step.bits;
        advance += step.advance;
    }
    return (struct leap){ bits, bits ? advance : UNKNOWN };
}

/* libjpeg has checked the table. */
static const struct code *code_new(struct arena *arena, const JHUFF_TBL *table, bool leaps)
{
    struct code *code = ARENA_NEW(arena, struct code);
    code->symbols = table->huffval;
    for (int length = 1, next = 0, index = 0; length <= LONGEST_CODE; length++, next *= 2) {
        code->offsets[length] = index - next;
        code->limits[length] = next + table->bits[length];
        for (int spare = PEEK_BITS - length; next < code->limits[length]; next++, index++)
            for (int i = 0; spare >= 0 && i < 1 << spare; i++)
                code->steps[(next << spare) + i] = step_of(length, table->huffval[index]);
    }
    for (int i = 0; leaps && i < COUNT_OF(code->leaps); i++)
        code->leaps[i] = leap_of(code, i);
    return code;
}

static inline void consume(struct cursor *cursor, unsigned bits)
{
    uint64_t word;
    cursor->soon = cursor->word << bits;
    cursor->position += bits;
    memcpy(&word, cursor->window + cursor->position / 8, sizeof word);
    cursor->word = be64toh(word) << cursor->position % 8;
}

static struct step find_long_step(const struct code *code, uint64_t word)
{
    for (int length = PEEK_BITS + 1; length <= LONGEST_CODE; length++) {
        int value = (int)(word >> (64 - length));
        if (value < code->limits[length])
            return step_of(length, code->symbols[value + code->offsets[length]]);
    }
    return (struct step){ 0, UNKNOWN, 0 };
}

static inline struct step take_step(struct cursor *cursor, const struct code *code, int *value)
{
    struct step step = code->steps[cursor->soon >> (64 - PEEK_BITS)];
    if (__builtin_expect(!step.bits, 0))
        step = find_long_step(code, cursor->word);
    int raw = (int)(cursor->word >> (-step.bits & 63) & step.mask);
    *value = raw - (step.mask & (2 * raw - step.mask) >> 31);
    consume(cursor, step.bits);
    return step;
}

static inline bool read_block(struct cursor *cursor, struct channel *channel, JCOEF *block)
{
    const struct code *ac = channel->ac;
    int value, next = 1, wanted = channel->wanted;
    if (!take_step(cursor, channel->dc, &value).bits)
        return false;
    block[0] = (JCOEF)(channel->dc_value += value);
    while (next < wanted) {
        next += take_step(cursor, ac, &value).advance;
        block[jpeg_natural_order[LESSER(next, DCTSIZE2) - 1]] = (JCOEF)value;
    }
    while (next < DCTSIZE2) {
        struct leap leap = ac->leaps[cursor->soon >> (64 - PEEK_BITS)];
        /* A full block has no end code, so what follows its last coefficient is another block's. */
        if (__builtin_expect((next + leap.advance) & DCTSIZE2, 0)) {
            next += take_step(cursor, ac, &value).advance;
        } else {
            next += leap.advance;
            consume(cursor, leap.bits);
        }
    }
    return next == DCTSIZE2 || next >= BLOCK_END;
}

static void fill_window(struct skim *skim, struct jpeg_source_mgr *input)
{
    skim->size -= skim->position / 8;
    memmove(skim->window, skim->window + skim->position / 8, skim->size);
    skim->position %= 8;
    while (skim->size < WINDOW_SIZE && !skim->at_marker) {
        const uint8_t *from = input->next_input_byte;
        size_t room = LESSER(WINDOW_SIZE - skim->size, input->bytes_in_buffer);
        const uint8_t *found = memchr(from, MARKER_PREFIX, room);
        size_t plain = found ? (size_t)(found - from) : room;
        bool stuffed = found && plain + 1 < input->bytes_in_buffer && found[1] == 0;
        memcpy(skim->window + skim->size, from, plain + stuffed);
        skim->size += plain + stuffed;
        skip_input(input, stuffed ? plain + 2 : plain);
        skim->at_marker = (found && !stuffed) || input->bytes_in_buffer == 0;
    }
}

static bool ends_within(const struct skim *skim, size_t spare_bytes)
{
    return skim->at_marker && (skim->size * 8 - skim->position) / 8 <= spare_bytes;
}

static bool restart(struct skim *skim, j_decompress_ptr jpeg)
{
    const uint8_t expected[] = { MARKER_PREFIX,
                                 JPEG_RST0 + (skim->mcus_done / jpeg->restart_interval - 1) % RESTART_CYCLE };
    if (!ends_within(skim, 0) || jpeg->src->bytes_in_buffer < sizeof expected ||
        memcmp(jpeg->src->next_input_byte, expected, sizeof expected) != 0)
        return false;
    skip_input(jpeg->src, sizeof expected);
    skim->position = skim->size = 0;
    skim->at_marker = false;
    for (int c = 0; c < MAX_COMPS_IN_SCAN; c++)
        skim->channels[c].dc_value = 0;
    return true;
}

/* The blocks arrive zeroed. To libjpeg, FALSE means that the input has run dry. */
static boolean read_mcu(j_decompress_ptr jpeg, JBLOCKROW *blocks)
{
    struct skim *skim = jpeg->client_data;
    if (!skim->at_marker && skim->size - skim->position / 8 < LARGEST_MCU)
        fill_window(skim, jpeg->src);
    struct cursor cursor = { .window = skim->window, .position = skim->position };
    consume(&cursor, 0);
    cursor.soon = cursor.word;
    for (int i = 0; i < jpeg->blocks_in_MCU; i++)
        if (!read_block(&cursor, &skim->channels[jpeg->MCU_membership[i]], *blocks[i]))
            return FALSE;
    if (cursor.position > skim->size * 8)
        return FALSE;
    skim->position = cursor.position;
    if (++skim->mcus_done == (size_t)jpeg->MCUs_per_row * jpeg->MCU_rows_in_scan)
        return ends_within(skim, MOST_SPARE_BYTES);
    return !jpeg->restart_interval || skim->mcus_done % jpeg->restart_interval || restart(skim, jpeg);
}

static int count_wanted(const jpeg_component_info *component)
{
    int count = DCTSIZE2;
    while (!shrink_uses(component, jpeg_natural_order[count - 1]))
        count--;
    return count;
}

void shrink_skim_scan(struct arena *arena, j_decompress_ptr jpeg)
{
    if (jpeg->arith_code || jpeg_has_multiple_scans(jpeg))
        return;
    struct skim *skim = jpeg->client_data = ARENA_NEW(arena, struct skim);
    const struct code *dc[NUM_HUFF_TBLS] = { 0 }, *ac[NUM_HUFF_TBLS] = { 0 };
    for (int c = 0; c < jpeg->comps_in_scan; c++) {
        const jpeg_component_info *component = jpeg->cur_comp_info[c];
        int d = component->dc_tbl_no, a = component->ac_tbl_no;
        dc[d] = dc[d] ? dc[d] : code_new(arena, jpeg->dc_huff_tbl_ptrs[d], false);
        ac[a] = ac[a] ? ac[a] : code_new(arena, jpeg->ac_huff_tbl_ptrs[a], true);
        skim->channels[c] = (struct channel){ dc[d], ac[a], count_wanted(component), 0 };
    }
    jpeg->entropy->decode_mcu = read_mcu;
}
