#include "encode/rounding.h"

#include "encode/screen.h"
#include "encode/strip.h"

enum {
    ONE = 1 << 16,
    SCREEN_BITS = 2, /* a larger screen costs more bytes than its finer shades are worth */
};

/* Dithering fades out between these numbers of steps of alpha: its cost grows as the bands it hides fade. */
enum { COARSE_STEPS = 12, FINE_STEPS = 36 };

typedef void strip_rounder(const struct strip *strip, uint32_t amount, uint8_t *restrict pixels);

static void round_strips(const struct image *frame, struct rect area, strip_rounder *round, int amount,
                         struct image *part)
{
    for (struct strip strip = { 0 }; strip_next(&strip, area);) {
        strip_read_row(&strip, frame);
        strip_read_above_and_below(&strip, frame);
        round(&strip, amount, image_at(part, strip.x - area.x, strip.y - area.y));
    }
}

/* Ties go down and up by turns, so that an even step does not brighten the picture. */
static inline uint32_t nearest_multiple(uint32_t value, uint32_t step, uint32_t inverse)
{
    uint32_t is_odd = value * inverse / ONE & 1;
    uint32_t multiple = (value + (step - 1 + is_odd) / 2) * inverse / ONE * step;
    return value == UINT8_MAX ? value : LESSER(multiple, UINT8_MAX);
}

VECTORISED static void round_color(const struct strip *strip, uint32_t step, uint8_t *restrict pixels)
{
    uint32_t inverse = ONE / step + 1;
    for (int i = 0; i < strip->length; i++) {
        uint32_t pixel = strip->row[i + 1];
        uint32_t rounded = nearest_multiple(pixel_red(pixel), step, inverse) |
                           nearest_multiple(pixel_green(pixel), step, inverse) << 8 |
                           nearest_multiple(pixel_blue(pixel), step, inverse) << 16 |
                           pixel_alpha(pixel) << 24;
        bool flat = (strip->row[i] == pixel) & (strip->row[i + 2] == pixel);
        pixel_store(pixels, i, flat ? pixel : rounded);
    }
}

VECTORISED static void round_alpha(const struct strip *strip, uint32_t steps, uint8_t *restrict pixels)
{
    uint32_t step_size = PIXEL_OPAQUE * ONE / steps;
    int swing = CLAMP(256 * (FINE_STEPS - (int)steps) / (FINE_STEPS - COARSE_STEPS), 0, 256);
    for (int i = 0; i < strip->length; i++) {
        uint32_t exact = pixel_alpha(strip->row[i + 1]);
        bool is_dust = screen_is_dust(exact, pixel_alpha(strip->row[i]), pixel_alpha(strip->row[i + 2]),
                                      pixel_alpha(strip->above[i]), pixel_alpha(strip->below[i]));
        int if_veil = screen_narrowed(screen_threshold(strip->x + i, strip->y, SCREEN_BITS), swing);
        uint32_t threshold = is_dust ? 128 : if_veil;
        uint32_t step = (exact * 257 * steps + threshold * 256) / ONE;
        uint32_t alpha = (step * step_size + ONE / 2) / ONE;
        pixel_store(pixels, i, step ? (pixel_load(pixels, i) & 0xffffff) | alpha << 24 : 0);
    }
}

void rounding_of_color(const struct image *frame, struct rect area, int step, struct image *part)
{
    round_strips(frame, area, round_color, step, part);
}

void rounding_of_alpha(const struct image *frame, struct rect area, int levels, struct image *part)
{
    round_strips(frame, area, round_alpha, levels - 1, part);
}
