#include "encode/formats.h"

const struct choice format_choices[] = {
    { "png", FORMAT_PNG, .help = "A lossless still with alpha." },
    { "jpeg", FORMAT_JPEG, .help = "A small still without alpha; white shows behind." },
    { "jpg", FORMAT_JPEG, .help = "The same as jpeg." },
    { "apng", FORMAT_APNG, .help = "A lossless animation with alpha, served as image/png." },
    { "gif", FORMAT_GIF, .help = "An animation or still that plays anywhere: 256 colours, one-bit alpha." },
    { "webp", FORMAT_WEBP, .help = "A small animation or still with alpha; lossless at quality 100." },
    { "mp4", FORMAT_MP4, .help = "H.264 video without alpha; white shows behind. Needs ffmpeg." },
    { "webm", FORMAT_WEBM, .help = "VP9 video with alpha. Needs ffmpeg." },
    { "zip", FORMAT_ZIP, .help = "Numbered PNG frames, with their timing in manifest.json." },
    { "sheet", FORMAT_SHEET, .help = "Every frame in one PNG grid, row by row." },
    { "glb", FORMAT_GLB, .help = "A hose's mesh as binary glTF." },
    { 0 },
};

static const struct encoder glb_entry = {
    .media_type = "model/gltf-binary",
    .extension = "glb",
    .makes_stills = true,
    .has_alpha = true,
};

const struct encoder *encoder_for(enum format format)
{
    static const struct encoder *const encoders[FORMAT_COUNT] = {
        [FORMAT_PNG] = &png_encoder,   [FORMAT_JPEG] = &jpeg_encoder, [FORMAT_APNG] = &apng_encoder,
        [FORMAT_GIF] = &gif_encoder,   [FORMAT_WEBP] = &webp_encoder, [FORMAT_MP4] = &mp4_encoder,
        [FORMAT_WEBM] = &webm_encoder, [FORMAT_ZIP] = &zip_encoder,   [FORMAT_SHEET] = &sheet_encoder,
        [FORMAT_GLB] = &glb_entry,
    };
    return encoders[format];
}

struct piece encoder_piece_of(const struct encoder *encoder, struct bytes written)
{
    if (written.size == 0)
        return (struct piece){ 0 };
    struct bytes body = bytes_after(written, encoder->heading_size);
    return (struct piece){ written.data, { .data = body.data, .size = body.size } };
}

bool formats_join_still(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)error;
    splicer_write(encoding->splicer, out, pieces[0].body);
    return true;
}
