/* The chunks of PNG and APNG. They are read here because libpng knows neither APNG nor cICP. */
#include "image/png_chunks.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <limits.h>
#include <math.h>
#include <png.h>
#include <string.h>

enum {
    SIGNATURE_SIZE = 8,
    HEADER_SIZE = 13,
    FRAME_CONTROL_SIZE = 26,
    ICC_SIZE_FIELD = 4,
    LARGEST_ICC = 8 << 20,
};

static const double FIXED_POINT = 100000;
/* Encoders write a gamma of 1 / 2.2 to mean sRGB. */
static const double NEUTRAL_EXPONENT = 2.2, EXPONENT_TOLERANCE = 0.05;

/* What the walk through the file collects for later. */
struct survey {
    struct chunk codes, profile, srgb, gamma, chromaticities, animation;
};

bool chunk_take(struct bytes *rest, struct chunk *chunk)
{
    if (rest->size < CHUNK_HEAD + CHUNK_TAIL)
        return false;
    size_t length = read_big_endian(rest->data, 4), size = CHUNK_HEAD + length + CHUNK_TAIL;
    if (size > rest->size)
        return false;
    *chunk = (struct chunk){ { rest->data, size }, { rest->data + CHUNK_HEAD, length } };
    *rest = bytes_after(*rest, size);
    return true;
}

bool chunk_is(const struct chunk *chunk, const char *type)
{
    return memcmp(chunk->whole.data + 4, type, 4) == 0;
}

bool chunk_is_intact(const struct chunk *chunk)
{
    return crc32_gzip_refl(0, chunk->whole.data + 4, chunk->content.size + 4) ==
           read_big_endian(chunk->content.data + chunk->content.size, CHUNK_TAIL);
}

static uint32_t chunk_number(const struct chunk *chunk, int index)
{
    return read_big_endian(chunk->content.data + (size_t)index * 4, 4);
}

static bool matches(struct bytes file)
{
    return bytes_start_with(file, "\x89PNG");
}

/* Fills `out` from a zlib stream. */
static bool inflate_into(struct inflate_state *state, struct bytes packed, uint8_t *out, size_t size)
{
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)packed.data;
    state->avail_in = packed.size;
    state->next_out = out;
    state->avail_out = size;
    return isal_inflate(state) == ISAL_DECOMP_OK && state->avail_out == 0;
}

/* Empty if the chunk is broken. */
static struct bytes unpack_profile(struct arena *arena, struct bytes content)
{
    size_t skipped = strnlen((const char *)content.data, content.size) + 2; /* a name, its NUL and a method */
    if (skipped >= content.size)
        return (struct bytes){ 0 };
    struct bytes packed = bytes_after(content, skipped);
    struct inflate_state *state = ARENA_NEW(arena, struct inflate_state);
    uint8_t start[ICC_SIZE_FIELD] = { 0 };
    size_t size = inflate_into(state, packed, start, sizeof start) ? read_big_endian(start, sizeof start) : 0;
    uint8_t *profile = size && size <= LARGEST_ICC ? arena_try_alloc(arena, size) : NULL;
    return (struct bytes){ profile, profile && inflate_into(state, packed, profile, size) ? size : 0 };
}

static void read_gamma(const struct survey *survey, struct color_space *color)
{
    if (survey->gamma.content.size != 4 || chunk_number(&survey->gamma, 0) == 0)
        return;
    color->exponent = FIXED_POINT / chunk_number(&survey->gamma, 0);
    if (fabs(color->exponent - NEUTRAL_EXPONENT) > EXPONENT_TOLERANCE)
        color->transfer = TRANSFER_POWER;
    struct primaries *primaries = &color->primaries;
    struct chromaticity *points[] = { &primaries->white, &primaries->red, &primaries->green,
                                      &primaries->blue };
    if (survey->chromaticities.content.size != 2 * 4 * (size_t)COUNT_OF(points))
        return;
    for (int i = 0; i < COUNT_OF(points); i++)
        *points[i] = (struct chromaticity){ chunk_number(&survey->chromaticities, 2 * i) / FIXED_POINT,
                                            chunk_number(&survey->chromaticities, 2 * i + 1) / FIXED_POINT };
}

/* In the order of precedence that the standard gives. */
static void read_color(struct arena *arena, const struct survey *survey, struct color_space *color)
{
    if (survey->codes.content.size == 4) {
        color_space_set_codes(color, survey->codes.content.data[0], survey->codes.content.data[1]);
        return;
    }
    if (survey->profile.content.size)
        color->icc = unpack_profile(arena, survey->profile.content);
    if (!survey->srgb.content.size)
        read_gamma(survey, color);
}

static bool read_header(struct source *source, struct bytes *rest, struct chunk *header, struct error *error)
{
    if (source->file.size >= SIGNATURE_SIZE && png_sig_cmp(source->file.data, 0, SIGNATURE_SIZE))
        return source_damaged(source, "its signature is altered, as by a transfer in text mode", error);
    size_t skipped = LESSER(source->file.size, SIGNATURE_SIZE);
    *rest = bytes_after(source->file, skipped);
    if (!chunk_take(rest, header))
        return source_cut_off(source, error);
    if (chunk_is(header, "CgBI"))
        return error_set(error, ERROR_UNSUPPORTED_PICTURE,
                         "The picture is Apple's CgBI variant of PNG. Save it again as a standard PNG.");
    if (!chunk_is(header, "IHDR") || header->content.size != HEADER_SIZE)
        return source_damaged(source, "it does not begin with a header", error);
    int depth = header->content.data[8], type = header->content.data[9];
    source->layout = depth == 16 ? ROWS_RGBA16 : ROWS_RGBA8;
    source->opaque = !(type & PNG_COLOR_MASK_ALPHA);
    source->color.grey = !(type & PNG_COLOR_MASK_COLOR);
    return source_set_size(source, chunk_number(header, 0), chunk_number(header, 1), error);
}

/* `rest` is what follows the fcTL chunk. */
static bool add_frame(struct source *source, const struct chunk *control, struct bytes rest,
                      struct error *error)
{
    static const enum disposal disposals[] = { DISPOSE_KEEP, DISPOSE_CLEAR, DISPOSE_RESTORE };
    const uint8_t *fields = control->content.data;
    if (control->content.size != FRAME_CONTROL_SIZE || !chunk_is_intact(control) ||
        fields[24] >= COUNT_OF(disposals))
        return source_damaged(source, "a frame's header is corrupt", error);
    int64_t width = chunk_number(control, 1), height = chunk_number(control, 2);
    int64_t x = chunk_number(control, 3), y = chunk_number(control, 4);
    if (!width || !height || x + width > source->width || y + height > source->height)
        return source_damaged(source, "a frame lies outside the picture", error);
    double numerator = read_big_endian(fields + 20, 2), denominator = read_big_endian(fields + 22, 2);
    source_add_patch(source, (struct patch){
                                 .area = { (int)x, (int)y, (int)width, (int)height },
                                 .seconds = numerator / (denominator ? denominator : 100),
                                 .disposal = disposals[fields[24]],
                                 .blends = fields[25],
                                 .data = rest,
                             });
    return true;
}

/* Keeps a chunk that comes before the pixels and says how to read them. */
static void note_chunk(const struct chunk *chunk, struct png_file *png, struct survey *survey)
{
    const struct {
        const char *type;
        struct chunk *place;
    } wanted[] = {
        { "PLTE", &png->palette },      { "tRNS", &png->transparency },      { "cICP", &survey->codes },
        { "iCCP", &survey->profile },   { "sRGB", &survey->srgb },           { "gAMA", &survey->gamma },
        { "acTL", &survey->animation }, { "cHRM", &survey->chromaticities },
    };
    for (int i = 0; i < COUNT_OF(wanted); i++)
        if (chunk_is(chunk, wanted[i].type) && chunk_is_intact(chunk))
            *wanted[i].place = *chunk;
}

static bool walk_chunks(struct source *source, struct bytes rest, struct survey *survey, struct error *error)
{
    struct png_file *png = source->state;
    struct chunk chunk;
    for (struct bytes here = rest; chunk_take(&rest, &chunk); here = rest) {
        if (chunk_is(&chunk, "IEND"))
            return png->still.size || source_damaged(source, "it holds no pixels", error);
        if (chunk_is(&chunk, "fcTL") && survey->animation.content.size == 8) {
            if (!add_frame(source, &chunk, rest, error))
                return false;
        } else if (chunk_is(&chunk, "eXIf")) {
            source_read_exif(source, chunk.content);
        } else if (!png->still.size && chunk_is(&chunk, "IDAT")) {
            png->still = here;
        } else if (!png->still.size) {
            note_chunk(&chunk, png, survey);
        }
    }
    return source_cut_off(source, error);
}

static bool open_png(struct arena *arena, struct source *source, struct error *error)
{
    struct png_file *png = source->state = ARENA_NEW(arena, struct png_file);
    struct survey survey = { 0 };
    struct bytes rest = { 0 };
    if (!read_header(source, &rest, &png->header, error) || !walk_chunks(source, rest, &survey, error))
        return false;
    if (!chunk_is_intact(&png->header))
        return source_damaged(source, "its header fails its checksum", error);
    if (source_patch_count(source)) {
        if (chunk_number(&survey.animation, 0) > (uint32_t)source_patch_count(source))
            return source_damaged(source, "some of its frames are missing", error);
        source->plays = (int)LESSER(chunk_number(&survey.animation, 1), INT_MAX);
    }
    source->opaque = source->opaque && !png->transparency.whole.size;
    read_color(arena, &survey, &source->color);
    return true;
}

const struct decoder png_decoder = { "PNG", matches, open_png, png_pixels_decode };
