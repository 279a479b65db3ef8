/* HEIC and AVIF. */
#include "image/decoder.h"

#include <string.h>

enum { BOX_HEAD = 8, BRAND_SIZE = 4, MOST_BRANDS = 32, EXIF_OFFSET_SIZE = 4 };

/* `brands` are four letters each, one after another. */
static bool has_brand(struct bytes file, const char *brands)
{
    if (!bytes_have_at(file, 4, "ftyp"))
        return false;
    size_t end = LESSER(LESSER(read_big_endian(file.data, 4), file.size), MOST_BRANDS * BRAND_SIZE);
    for (size_t at = BOX_HEAD; at + BRAND_SIZE <= end; at += BRAND_SIZE)
        for (const char *brand = brands; *brand; brand += BRAND_SIZE)
            if (memcmp(file.data + at, brand, BRAND_SIZE) == 0)
                return true;
    return false;
}

static bool matches_avif(struct bytes file)
{
    return has_brand(file, "avifavis");
}

static bool matches_heic(struct bytes file)
{
    return !matches_avif(file) && has_brand(file, "heicheixheimheishevchevxmif1");
}

#if FXD_HEIF

#include <fcntl.h>
#include <libheif/heif.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

struct plane {
    const uint8_t *samples; /* two bytes each above 8 bits */
    int stride, depth;
    bool studio_range; /* black is 16 and white is 235, at 8 bits */
};

static bool explain(const struct source *source, struct heif_error failure, struct error *error)
{
    if (failure.subcode == heif_suberror_Security_limit_exceeded)
        return error_set(error, ERROR_OVER_LIMIT, "The %s file is too large to read: %s.",
                         source->decoder->name, failure.message);
    if (failure.code == heif_error_Memory_allocation_error)
        return source_out_of_memory(source, error);
    if (failure.code == heif_error_Unsupported_feature || failure.code == heif_error_Unsupported_filetype)
        return error_set(error, ERROR_UNSUPPORTED_PICTURE, "fxd cannot read this kind of %s file: %s.",
                         source->decoder->name, failure.message);
    return source_damaged(source, failure.message, error);
}

/* Whether the file ends inside a box that it needs. Phones append data of their own after those. */
static bool is_cut_off(struct bytes file)
{
    bool has_meta = false;
    while (file.size >= BOX_HEAD) {
        uint64_t size = read_big_endian(file.data, 4);
        if (size == 1 && file.size >= 2 * BOX_HEAD)
            size = (uint64_t)read_big_endian(file.data + BOX_HEAD, 4) << 32 |
                   read_big_endian(file.data + BOX_HEAD + 4, 4);
        if (size < BOX_HEAD)
            return false;
        if (size > file.size)
            return !has_meta || bytes_have_at(file, 4, "mdat");
        has_meta = has_meta || bytes_have_at(file, 4, "meta");
        file = bytes_after(file, size);
    }
    return !has_meta;
}

static void free_context(void *context)
{
    heif_context_free(context);
}

static void release_handle(void *handle)
{
    heif_image_handle_release(handle);
}

static void release_image(void *image)
{
    heif_image_release(image);
}

static void read_color(struct arena *arena, const struct heif_image_handle *handle, struct color_space *color)
{
    struct heif_color_profile_nclx *codes = NULL;
    if (!heif_image_handle_get_nclx_color_profile(handle, &codes).code) {
        color_space_set_codes(color, codes->color_primaries, codes->transfer_characteristics);
        heif_nclx_color_profile_free(codes);
    }
    size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    uint8_t *icc = size ? arena_try_alloc(arena, size) : NULL;
    if (icc && !heif_image_handle_get_raw_color_profile(handle, icc).code)
        color->icc = (struct bytes){ icc, size };
    color->grey = true; /* libheif does not say, so a grey profile is believed */
}

/*
 * libheif applies a file's rotation and mirror properties, and EXIF then merely repeats them. Some converters
 * write only the EXIF.
 */
static void read_orientation(struct arena *arena, const struct heif_image_handle *handle,
                             struct source *source)
{
    static const char rotation[] = "\0\0\0\x09irot", mirror[] = "\0\0\0\x09imir";
    struct bytes file = source->file;
    heif_item_id id;
    if (memmem(file.data, file.size, rotation, BOX_HEAD) || memmem(file.data, file.size, mirror, BOX_HEAD) ||
        heif_image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1) < 1)
        return;
    size_t size = heif_image_handle_get_metadata_size(handle, id);
    uint8_t *block = size > EXIF_OFFSET_SIZE ? arena_try_alloc(arena, size) : NULL;
    if (!block || heif_image_handle_get_metadata(handle, id, block).code)
        return;
    size_t start = (size_t)EXIF_OFFSET_SIZE + read_big_endian(block, EXIF_OFFSET_SIZE);
    if (start < size)
        source_read_exif(source, (struct bytes){ block + start, size - start });
}

static bool open_heif(struct arena *arena, struct source *source, struct error *error)
{
    if (is_cut_off(source->file))
        return source_cut_off(source, error);
    struct heif_context *context = heif_context_alloc();
    arena_defer(arena, free_context, context);
    heif_context_set_max_decoding_threads(context, 0);
    heif_context_set_maximum_image_size_limit(context, INT32_MAX);
    struct heif_image_handle *handle = NULL;
    struct heif_error failure =
        heif_context_read_from_memory_without_copy(context, source->file.data, source->file.size, NULL);
    if (!failure.code)
        failure = heif_context_get_primary_image_handle(context, &handle);
    if (failure.code)
        return explain(source, failure, error);
    arena_defer(arena, release_handle, handle);
    source->state = handle;
    source->layout = heif_image_handle_get_luma_bits_per_pixel(handle) > 8 ? ROWS_RGBA16 : ROWS_RGBA8;
    source->opaque = !heif_image_handle_has_alpha_channel(handle);
    read_color(arena, handle, &source->color);
    read_orientation(arena, handle, source);
    /* What is decoded may be much larger than what is left after cropping. */
    return source_set_size(source, heif_image_handle_get_ispe_width(handle),
                           heif_image_handle_get_ispe_height(handle), error) &&
           source_set_size(source, heif_image_handle_get_width(handle), heif_image_handle_get_height(handle),
                           error);
}

static bool has_studio_range(const struct heif_image *image)
{
    struct heif_color_profile_nclx *codes = NULL;
    if (heif_image_get_nclx_color_profile(image, &codes).code)
        return false;
    bool full = codes->full_range_flag;
    heif_nclx_color_profile_free(codes);
    return !full;
}

/* False if the plane is not what the header promised. A missing plane is left without samples. */
static bool find_plane(const struct source *source, const struct heif_image *image, enum heif_channel channel,
                       struct plane *plane)
{
    if (channel != heif_channel_Alpha && heif_image_get_colorspace(image) == heif_colorspace_monochrome)
        channel = heif_channel_Y;
    plane->studio_range = channel == heif_channel_Y && has_studio_range(image);
    plane->samples = heif_image_get_plane_readonly(image, channel, &plane->stride);
    plane->depth = heif_image_get_bits_per_pixel_range(image, channel);
    return plane->samples ? heif_image_get_width(image, channel) == source->width &&
                                heif_image_get_height(image, channel) == source->height &&
                                plane->depth >= 1 && plane->depth <= 16
                          : channel == heif_channel_Alpha;
}

/* Values between 0 and 1. */
VECTORISED static void load_row(const struct plane *plane, int y, int count, float *restrict out)
{
    const uint8_t *samples = plane->samples + (size_t)y * plane->stride;
    const uint16_t *deep = (const uint16_t *)samples;
    float step = (float)(1 << plane->depth) / 256, black = plane->studio_range ? 16 * step : 0;
    float scale = 1 / (plane->studio_range ? 219 * step : 256 * step - 1);
    if (plane->depth > 8)
        for (int x = 0; x < count; x++)
            out[x] = (deep[x] - black) * scale;
    else
        for (int x = 0; x < count; x++)
            out[x] = (samples[x] - black) * scale;
}

VECTORISED static void interleave(const float *values, ptrdiff_t count, enum row_layout layout,
                                  uint8_t *restrict row)
{
    uint16_t *deep = (uint16_t *)row;
    if (layout == ROWS_RGBA16)
        for (ptrdiff_t x = 0; x < count; x++)
            for (int c = 0; c < 4; c++)
                deep[x * 4 + c] = quantise(values[c * count + x], UINT16_MAX);
    else
        for (ptrdiff_t x = 0; x < count; x++)
            pixel_store(row, x,
                        quantise(values[x], 255) | quantise(values[count + x], 255) << 8 |
                            quantise(values[2 * count + x], 255) << 16 |
                            quantise(values[3 * count + x], 255) << 24);
}

/* libheif would interleave the planes into another copy of the picture, and leave alpha premultiplied. */
static void send_rows(const struct source *source, const struct plane planes[4],
                      const struct decoding *decoding)
{
    ptrdiff_t width = source->width;
    bool premultiplied = heif_image_handle_is_premultiplied_alpha(source->state);
    float *values = ARENA_ARRAY(decoding->arena, float, 4 * width), *alpha = values + 3 * width;
    uint8_t *row = arena_alloc(decoding->arena, row_size(source->layout, source->width));
    for (int x = 0; x < width; x++)
        alpha[x] = 1;
    for (int y = 0; y < source->height; y++) {
        for (int c = 0; c < (source->opaque || !planes[3].samples ? 3 : 4); c++)
            load_row(&planes[c], y, source->width, values + c * width);
        for (int c = 0; c < 3 && premultiplied; c++)
            for (int x = 0; x < width; x++)
                values[c * width + x] /= alpha[x] > 0 ? alpha[x] : 1;
        interleave(values, width, source->layout, row);
        decoding->sink.take(decoding->sink.receiver, row);
    }
}

/* The codecs behind libheif print their complaints about a damaged file, and offer no way to stop that. */
static struct heif_error decode_quietly(const struct heif_image_handle *handle,
                                        const struct heif_decoding_options *options,
                                        struct heif_image **image)
{
    int log = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), bin = memfd_create("complaints", MFD_CLOEXEC);
    bool muted = log >= 0 && dup2(bin, STDERR_FILENO) >= 0;
    /* Left to choose, libheif 1.15 gives RGB or grey planes. Asked for RGB, it ignores a grey picture's
     * range. */
    bool choose = !LIBHEIF_HAVE_VERSION(1, 16, 0);
    struct heif_error failure =
        heif_decode_image(handle, image, choose ? heif_colorspace_undefined : heif_colorspace_RGB,
                          choose ? heif_chroma_undefined : heif_chroma_444, options);
    if (muted)
        dup2(log, STDERR_FILENO);
    close(log);
    close(bin);
    return failure;
}

/*
 * dav1d takes half of libaom's time, but starts a thread for each CPU that it may use, and libheif has no
 * setting for that. So the caller is held on its present CPU meanwhile.
 */
static struct heif_error decode_avif(const struct heif_image_handle *handle,
                                     struct heif_decoding_options *options, struct heif_image **image)
{
    cpu_set_t allowed, present;
    CPU_ZERO(&present);
    CPU_SET(sched_getcpu(), &present);
    bool held = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                sched_setaffinity(0, sizeof present, &present) == 0;
    options->decoder_id = "dav1d";
    struct heif_error failure = decode_quietly(handle, options, image);
    if (held)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return failure;
}

static bool decode_heif(const struct source *source, const struct decoding *decoding, struct error *error)
{
    struct heif_decoding_options *options = heif_decoding_options_alloc();
    struct heif_image *image = NULL;
    struct heif_error failure = source->decoder == &avif_decoder
                                    ? decode_avif(source->state, options, &image)
                                    : decode_quietly(source->state, options, &image);
    heif_decoding_options_free(options);
    if (failure.code)
        return explain(source, failure, error);
    arena_defer(decoding->arena, release_image, image);
    static const enum heif_channel channels[] = { heif_channel_R, heif_channel_G, heif_channel_B,
                                                  heif_channel_Alpha };
    struct plane planes[COUNT_OF(channels)];
    for (int c = 0; c < COUNT_OF(channels); c++)
        if (!find_plane(source, image, channels[c], &planes[c]))
            return source_damaged(source, "its pixels do not have the size that its header gives", error);
    send_rows(source, planes, decoding);
    return true;
}

#else

static bool open_heif(struct arena *arena, struct source *source, struct error *error)
{
    (void)arena;
    return error_set(error, ERROR_UNSUPPORTED_PICTURE,
                     "The picture is %s, and this fxd was built without libheif (HEIF=0). It reads %s.",
                     source->decoder->name, READABLE_FORMATS);
}

#define decode_heif NULL

#endif

const struct decoder heic_decoder = { "HEIC", matches_heic, open_heif, decode_heif };
const struct decoder avif_decoder = { "AVIF", matches_avif, open_heif, decode_heif };
