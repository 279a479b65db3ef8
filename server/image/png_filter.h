/* PNG's row filters, for the reader and the writer. */
#pragma once

#include "base/macros.h"

#include <stdint.h>

enum png_filter { PNG_ROW_NONE, PNG_ROW_SUB, PNG_ROW_UP, PNG_ROW_AVERAGE, PNG_ROW_PAETH };

static inline uint8_t byte_distance(uint8_t a, uint8_t b)
{
    return GREATER(a, b) - LESSER(a, b);
}

/* The standard's predictor, arranged to stay within 8 bits so that a vector holds twice as many. */
static inline uint8_t png_paeth(uint8_t left, uint8_t up, uint8_t corner)
{
    uint8_t to_left = byte_distance(up, corner), to_up = byte_distance(left, corner);
    uint8_t to_corner = (left < corner) == (up < corner) ? UINT8_MAX : byte_distance(to_left, to_up);
    uint8_t nearer = to_left <= to_up ? left : up;
    return LESSER(to_left, to_up) <= to_corner ? nearer : corner;
}
