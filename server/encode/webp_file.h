/*
 * WebP's container. A `picture` here is the chunks that hold one: VP8L, or VP8 with perhaps ALPH before it.
 * libwebp's muxer would copy a whole animation twice, in the step that workers cannot share.
 */
#pragma once

#include "base/rope.h"
#include "encode/patch.h"

#include <webp/encode.h>

/* Encodes `pixels`, and appends the chunks of the result without the file around them. */
bool webp_file_encode(const WebPConfig *config, WebPPicture *pixels, struct buffer *picture);

void webp_file_append_alpha(struct buffer *picture, struct bytes content);
bool webp_file_has_alpha_chunk(struct bytes picture);

void webp_file_write_still(FILE *out, struct splicer *splicer, const struct clip *clip,
                           struct excerpt picture, bool has_alpha_chunk);

enum { WEBP_MOST_MILLISECONDS = 0xffffff };

struct webp_frame {
    struct placement placement;
    struct excerpt picture;
    int milliseconds;
};

void webp_file_write_animation(FILE *out, struct splicer *splicer, const struct clip *clip,
                               const struct webp_frame *frames, int count);
