/* The encoders, for the registry and for formats that are built of others. */
#pragma once

#include "encode/encoder.h"

/* Browsers show a frame of 10 ms or less for 100 ms. */
enum { BROWSER_MOST_FPS = 90, MILLISECONDS = 1000 };

extern const struct encoder png_encoder, jpeg_encoder, apng_encoder, gif_encoder, webp_encoder, mp4_encoder,
    webm_encoder, zip_encoder, sheet_encoder;

/* The `join` of a still whose piece is the whole file. */
bool formats_join_still(struct encoding *encoding, const struct piece *pieces, FILE *out,
                        struct error *error);
