/* What lies under the transparent pixels of a lossy WebP cannot be seen, so it is made cheap to code. */
#pragma once

#include "encode/yuv.h"

/* For planes converted after yuv_fill_hidden. */
void webp_hidden_flatten(const struct yuv *planes);
