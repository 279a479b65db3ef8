/* Turning a file's own colours into sRGB. */
#pragma once

#include "image/rows.h"

struct chromaticity {
    double x, y;
};

struct primaries {
    struct chromaticity white, red, green, blue;
};

/* How stored values relate to light. */
enum transfer { TRANSFER_SRGB, TRANSFER_POWER, TRANSFER_PQ, TRANSFER_HLG };

/* What a file says about its colours. All zero is sRGB. */
struct color_space {
    struct bytes icc; /* overrules the rest, unless it is broken or for another kind of picture */
    bool grey;        /* the picture has one colour channel, which the rows repeat */
    enum transfer transfer;
    double exponent;            /* for TRANSFER_POWER: light = value ^ exponent */
    struct primaries primaries; /* all zero for sRGB's */
};

/* Sets the transfer and primaries from their ITU-T H.273 numbers. Unknown ones count as sRGB's. */
void color_space_set_codes(struct color_space *space, int primaries, int transfer);

struct color_converter;

/* NULL when the rows are 8-bit sRGB already. */
struct color_converter *color_converter_new(struct arena *arena, const struct color_space *space,
                                            enum row_layout layout);

/* A sink for rows in the converter's layout, which sends them on as 8-bit sRGB. Accepts a NULL converter. */
struct row_sink color_converter_sink(struct arena *arena, const struct color_converter *converter, int width,
                                     struct row_sink next);
