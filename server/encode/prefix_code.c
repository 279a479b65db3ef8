#include "encode/prefix_code.h"

#include "base/macros.h"

#include <stdbool.h>
#include <stdlib.h>

/* A code is described by its lengths, which have a shorter code of their own. */
enum { LENGTH_SYMBOLS = 19, LONGEST_FOR_LENGTHS = 7 };

struct node {
    uint32_t weight;
    int symbol, parent, depth;
};

static int by_weight(const void *first, const void *second)
{
    const struct node *a = first, *b = second;
    return a->weight != b->weight ? (a->weight > b->weight) - (a->weight < b->weight) : a->symbol - b->symbol;
}

/* Joins sorted leaves into a tree, whose branches follow them in `nodes`. Returns the greatest depth. */
static int grow_tree(struct node *nodes, int leaves)
{
    int root = 2 * leaves - 2, leaf = 0, branch = leaves, deepest = 0;
    for (int parent = leaves; parent <= root; parent++) {
        nodes[parent] = (struct node){ 0 };
        for (int side = 0; side < 2; side++) {
            bool takes_leaf =
                leaf < leaves && (branch == parent || nodes[leaf].weight <= nodes[branch].weight);
            struct node *child = &nodes[takes_leaf ? leaf++ : branch++];
            child->parent = parent;
            nodes[parent].weight += child->weight;
        }
    }
    for (int i = root - 1; i >= 0; i--) {
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
        deepest = GREATER(deepest, nodes[i].depth);
    }
    return deepest;
}

/* Symbols 0 and 1 always get a code, because a tree needs two leaves. */
static void choose_lengths(const uint32_t *counts, int symbols, int longest, uint8_t *lengths)
{
    struct node nodes[2 * PREFIX_MOST_SYMBOLS] = { 0 };
    int leaves = 0;
    for (int symbol = 0; symbol < symbols; symbol++)
        if (counts[symbol] > 0 || symbol < 2)
            nodes[leaves++] = (struct node){ .weight = counts[symbol], .symbol = symbol };
    qsort(nodes, leaves, sizeof *nodes, by_weight);
    /* Making the rarest symbols less rare flattens the tree. */
    for (uint32_t least = 2; grow_tree(nodes, leaves) > longest; least *= 2)
        for (int i = 0; i < leaves; i++)
            nodes[i].weight = GREATER(nodes[i].weight, least);
    for (int i = 0; i < leaves; i++)
        lengths[nodes[i].symbol] = nodes[i].depth;
}

/* The canonical code, each word reversed, since the writer starts from the lowest bit. */
static void build(const uint32_t *counts, int symbols, int longest, struct prefix_code *code)
{
    *code = (struct prefix_code){ 0 };
    choose_lengths(counts, symbols, longest, code->lengths);
    unsigned word = 0;
    for (int length = 1; length <= longest; length++, word *= 2)
        for (int symbol = 0; symbol < symbols; symbol++) {
            if (code->lengths[symbol] != length)
                continue;
            for (int bit = 0; bit < length; bit++)
                code->bits[symbol] |= (word >> bit & 1) << (length - 1 - bit);
            word++;
        }
}

/* One length, or a run of unused symbols: a symbol of the lengths' code, and the bits that follow it. */
struct phrase {
    uint8_t symbol, extra, extra_bits, covered;
};

static struct phrase phrase_at(const uint8_t *lengths, int left)
{
    enum { SHORT_RUN = 17, LONG_RUN = 18, LEAST_SHORT = 3, LEAST_LONG = 11, MOST_LONG = 138 };
    int unused = 0;
    while (unused < LESSER(left, MOST_LONG) && lengths[unused] == 0)
        unused++;
    if (unused >= LEAST_LONG)
        return (struct phrase){ LONG_RUN, unused - LEAST_LONG, 7, unused };
    if (unused >= LEAST_SHORT)
        return (struct phrase){ SHORT_RUN, unused - LEAST_SHORT, 3, unused };
    return (struct phrase){ lengths[0], .covered = 1 };
}

void prefix_code_declare(struct bit_writer *writer, const uint32_t *counts, int symbols,
                         struct prefix_code *code)
{
    static const uint8_t order[LENGTH_SYMBOLS] = { 17, 18, 0, 1,  2,  3,  4,  5,  16, 6,
                                                   7,  8,  9, 10, 11, 12, 13, 14, 15 };
    build(counts, symbols, PREFIX_LONGEST, code);
    uint32_t length_counts[LENGTH_SYMBOLS] = { 0 };
    struct phrase phrases[PREFIX_MOST_SYMBOLS], *end = phrases;
    for (int symbol = 0; symbol < symbols; symbol += end++->covered) {
        *end = phrase_at(code->lengths + symbol, symbols - symbol);
        length_counts[end->symbol]++;
    }
    struct prefix_code length_code;
    build(length_counts, LENGTH_SYMBOLS, LONGEST_FOR_LENGTHS, &length_code);

    bit_writer_put(writer, 0, 1); /* not a simple code */
    bit_writer_put(writer, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        bit_writer_put(writer, length_code.lengths[order[i]], 3);
    bit_writer_put(writer, 0, 1); /* every symbol's length follows */
    for (const struct phrase *phrase = phrases; phrase < end; phrase++) {
        prefix_code_put(writer, &length_code, phrase->symbol);
        bit_writer_put(writer, phrase->extra, phrase->extra_bits);
    }
}

void prefix_code_declare_zero(struct bit_writer *writer)
{
    bit_writer_put(writer, 1, 1); /* a simple code */
    bit_writer_put(writer, 0, 3); /* of one symbol, one bit wide, which is 0 */
}
