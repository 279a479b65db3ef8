/* The encoders, for the registry and for formats that are built of others. */
#pragma once

#include "encode/encoder.h"

/* Browsers show a frame of 10 ms or less for 100 ms. */
enum { BROWSER_MOST_FPS = 90 };

extern const struct encoder png_encoder, apng_encoder, gif_encoder;
extern const struct encoder jpeg_encoder __attribute__((weak)), webp_encoder __attribute__((weak)),
    mp4_encoder __attribute__((weak)), webm_encoder __attribute__((weak)), zip_encoder __attribute__((weak)),
    sheet_encoder __attribute__((weak));

/* Writes the file for a piece that png_encoder made. */
void png_write_piece(const struct encoding *encoding, struct bytes piece, FILE *out);
