/* A baseline JPEG still. Its piece is the whole file. */
#include "encode/formats.h"

#include <jpeglib.h>
#include <stdlib.h>

/* From this quality on, halving the colour's resolution would be the largest error left. */
enum { FULL_CHROMA_QUALITY = 90 };

static void configure(struct jpeg_compress_struct *jpeg, const struct image *frame, int quality)
{
    jpeg->image_width = frame->width;
    jpeg->image_height = frame->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->optimize_coding = TRUE;
    if (quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
}

/* Writing to memory fails only when that runs out, and libjpeg then ends the process, as our buffers do. */
static bool encode_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    const struct image *frame = encoding->frames->get(encoding->frames, index, error);
    if (!frame)
        return false;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = { .err = jpeg_std_error(&errors) };
    jpeg_create_compress(&jpeg);
    unsigned char *file = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &file, &size);
    configure(&jpeg, frame, encoding->clip.fidelity.quality);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < frame->height; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){ image_at(frame, 0, y) }, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    buffer_append(piece, file, size);
    free(file);
    return true;
}

const struct encoder jpeg_encoder = {
    .media_type = "image/jpeg",
    .extension = "jpg",
    .makes_stills = true,
    .piece = encode_frame,
    .join = formats_join_still,
};
