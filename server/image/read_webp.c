#include "image/decoder.h"

#include <webp/decode.h>
#include <webp/demux.h>

enum {
    RIFF_HEAD = 8,
    MOST_FRAMES = 20000, /* the demuxer finds each frame by walking a list from its start */
};

static bool matches(struct bytes file)
{
    return bytes_start_with(file, "RIFF") && bytes_have_at(file, RIFF_HEAD, "WEBP");
}

static void delete_demuxer(void *demuxer)
{
    WebPDemuxDelete(demuxer);
}

/* Empty if there is none. */
static struct bytes find_chunk(const WebPDemuxer *demuxer, const char *type)
{
    WebPChunkIterator found;
    if (!WebPDemuxGetChunk(demuxer, type, 1, &found))
        return (struct bytes){ 0 };
    struct bytes content = { found.chunk.bytes, found.chunk.size };
    WebPDemuxReleaseChunkIterator(&found);
    return content;
}

static bool read_frames(const WebPDemuxer *demuxer, struct source *source, struct error *error)
{
    if (WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT) > MOST_FRAMES)
        return error_set(error, ERROR_OVER_LIMIT, "The WebP file has more than %d frames.", MOST_FRAMES);
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, 1, &frame))
        return source_damaged(source, "it holds no pixels", error);
    do {
        struct patch patch = {
            .area = { frame.x_offset, frame.y_offset, frame.width, frame.height },
            .seconds = frame.duration / 1000.0,
            .disposal = frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? DISPOSE_CLEAR : DISPOSE_KEEP,
            .blends = frame.blend_method == WEBP_MUX_BLEND && frame.has_alpha,
            .data = { frame.fragment.bytes, frame.fragment.size },
        };
        source_add_patch(source, patch);
    } while (WebPDemuxNextFrame(&frame));
    WebPDemuxReleaseIterator(&frame);
    source->plays = (int)WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT);
    return true;
}

static bool open_webp(struct arena *arena, struct source *source, struct error *error)
{
    struct bytes file = source->file;
    WebPBitstreamFeatures features;
    bool has_features = WebPGetFeatures(file.data, file.size, &features) == VP8_STATUS_OK;
    if (features.width && !source_set_size(source, features.width, features.height, error))
        return false;
    if (read_little_endian(file.data + 4, 4) > file.size - RIFF_HEAD)
        return source_cut_off(source, error);
    WebPDemuxer *demuxer = has_features ? WebPDemux(&(WebPData){ file.data, file.size }) : NULL;
    if (!demuxer)
        return source_damaged(source, "its headers are corrupt", error);
    arena_defer(arena, delete_demuxer, demuxer);
    source->opaque = !features.has_alpha;
    source->color.icc = find_chunk(demuxer, "ICCP");
    source_read_exif(source, find_chunk(demuxer, "EXIF"));
    return !features.has_animation || read_frames(demuxer, source, error);
}

static bool decode_webp(const struct source *source, const struct decoding *decoding, struct error *error)
{
    struct patch patch = decoding_patch(source, decoding);
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return error_set(error, ERROR_RENDER_FAILED,
                         "The installed libwebp is not the one fxd was built with.");
    config.output.colorspace = MODE_RGBA;
    VP8StatusCode status = WebPDecode(patch.data.data, patch.data.size, &config);
    const WebPDecBuffer *out = &config.output;
    bool decoded =
        status == VP8_STATUS_OK && out->width == patch.area.width && out->height == patch.area.height;
    if (decoded)
        rows_send(decoding->sink, out->u.RGBA.rgba, out->u.RGBA.stride, out->height);
    WebPFreeDecBuffer(&config.output);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return source_out_of_memory(source, error);
    return decoded || source_damaged(source, "its pixels cannot be decoded", error);
}

const struct decoder webp_decoder = { "WebP", matches, open_webp, decode_webp };
