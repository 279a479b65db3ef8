/* The blocks are indexed here, since giflib cannot seek; giflib decodes each frame. */
#include "image/decoder.h"

#include <gif_lib.h>
#include <string.h>

enum {
    SCREEN_SIZE = 13,     /* the signature and the logical screen */
    DESCRIPTOR_SIZE = 10, /* of an image, with its introducer */
    CONTROL_SIZE = 8,     /* a whole graphic control extension */
    EXTENSION = '!',
    IMAGE = ',',
    TRAILER = ';',
    HAS_PALETTE = 0x80,
    DISPOSE_PREVIOUS_OLD = 4, /* what some early encoders wrote for DISPOSE_PREVIOUS */
};

/* Reading past the end leaves `at` past the end, and yields zeros. */
struct cursor {
    struct bytes bytes;
    size_t at;
};

static bool matches(struct bytes file)
{
    return bytes_start_with(file, "GIF87a") || bytes_start_with(file, "GIF89a");
}

static unsigned peek(const struct cursor *cursor, size_t offset, int count)
{
    size_t at = cursor->at + offset;
    return at + count <= cursor->bytes.size ? read_little_endian(cursor->bytes.data + at, count) : 0;
}

static size_t palette_size(unsigned flags)
{
    return flags & HAS_PALETTE ? (size_t)6 << (flags & 7) : 0;
}

static void skip_blocks(struct cursor *cursor)
{
    unsigned size;
    do {
        size = peek(cursor, 0, 1);
        cursor->at += 1 + size;
    } while (size);
}

static bool is_control(const struct cursor *cursor)
{
    return peek(cursor, 0, 1) == EXTENSION && peek(cursor, 1, 1) == GRAPHICS_EXT_FUNC_CODE &&
           peek(cursor, 2, 1) == 4 && cursor->at + CONTROL_SIZE <= cursor->bytes.size;
}

/* A frame's settings, from a cursor at its control extension or, if it has none, at the image. */
static GraphicsControlBlock read_control(const struct cursor *cursor)
{
    GraphicsControlBlock control = { .TransparentColor = NO_TRANSPARENT_COLOR };
    if (is_control(cursor))
        DGifExtensionToGCB(4, cursor->bytes.data + cursor->at + 3, &control);
    return control;
}

static void read_extension(struct cursor *cursor, struct source *source)
{
    static const char looping[] = "!\xff\x0bNETSCAPE2.0\x03\x01";
    if (bytes_have_at(cursor->bytes, cursor->at, looping)) {
        int repeats = (int)peek(cursor, strlen(looping), 2);
        source->plays = repeats ? repeats + 1 : 0;
    }
    cursor->at += 2;
    skip_blocks(cursor);
}

/* The patch's data runs from `start` to the image's introducer. */
static struct patch read_image(struct cursor *cursor, size_t start)
{
    GraphicsControlBlock control = read_control(&(struct cursor){ cursor->bytes, start });
    int mode = control.DisposalMode;
    struct patch patch = {
        .area = { (int)peek(cursor, 1, 2), (int)peek(cursor, 3, 2), (int)peek(cursor, 5, 2),
                  (int)peek(cursor, 7, 2) },
        .seconds = control.DelayTime / 100.0,
        .disposal = mode == DISPOSE_BACKGROUND                                 ? DISPOSE_CLEAR
                    : mode == DISPOSE_PREVIOUS || mode == DISPOSE_PREVIOUS_OLD ? DISPOSE_RESTORE
                                                                               : DISPOSE_KEEP,
        .blends = control.TransparentColor != NO_TRANSPARENT_COLOR,
        .data = { cursor->bytes.data + start, cursor->at - start },
    };
    cursor->at += DESCRIPTOR_SIZE + palette_size(peek(cursor, DESCRIPTOR_SIZE - 1, 1)) + 1;
    skip_blocks(cursor);
    return patch;
}

/* As in browsers, the first frame may enlarge the picture, and later ones are clipped to it. */
static bool add_frame(struct source *source, struct patch patch, struct error *error)
{
    struct rect area = patch.area;
    if (!source_patch_count(source) && !source_set_size(source, GREATER(source->width, area.x + area.width),
                                                        GREATER(source->height, area.y + area.height), error))
        return false;
    if ((double)area.width * area.height > source->most_pixels)
        return source_damaged(source, "a frame is far larger than the picture", error);
    source_add_patch(source, patch);
    return true;
}

static bool index_frames(struct source *source, struct cursor cursor, struct error *error)
{
    size_t control = 0; /* where the next frame's control extension is, once seen */
    while (cursor.at < cursor.bytes.size) {
        unsigned introducer = peek(&cursor, 0, 1);
        if (introducer == TRAILER)
            return source_patch_count(source) || source_damaged(source, "it holds no pixels", error);
        if (introducer == EXTENSION) {
            control = is_control(&cursor) ? cursor.at : control;
            read_extension(&cursor, source);
        } else if (introducer == IMAGE) {
            struct patch patch = read_image(&cursor, control ? control : cursor.at);
            control = 0;
            if (cursor.at <= cursor.bytes.size && !add_frame(source, patch, error))
                return false;
        } else if (introducer == 0) {
            cursor.at++;
        } else {
            return source_damaged(source, "a block is of no known kind", error);
        }
    }
    /* Some encoders leave the trailer out. */
    return (cursor.at == cursor.bytes.size && !control && source_patch_count(source)) ||
           source_cut_off(source, error);
}

static bool open_gif(struct arena *arena, struct source *source, struct error *error)
{
    (void)arena;
    struct cursor cursor = { source->file, 0 };
    unsigned width = peek(&cursor, 6, 2), height = peek(&cursor, 8, 2);
    if (width && height && !source_set_size(source, width, height, error))
        return false;
    source->plays = 1;
    cursor.at = SCREEN_SIZE + palette_size(peek(&cursor, 10, 1));
    return index_frames(source, cursor, error);
}

static int read_bytes(GifFileType *gif, GifByteType *out, int size)
{
    struct cursor *cursor = gif->UserData;
    size_t count = LESSER((size_t)size, cursor->bytes.size - cursor->at);
    memcpy(out, cursor->bytes.data + cursor->at, count);
    cursor->at += count;
    return (int)count;
}

/* Indices beyond the file's palette are black. */
static void fill_palette(const GifFileType *gif, int transparent, uint8_t palette[256][4])
{
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    for (int i = 0; i < 256; i++) {
        GifColorType color = map && i < map->ColorCount ? map->Colors[i] : (GifColorType){ 0 };
        memcpy(palette[i], (uint8_t[]){ color.Red, color.Green, color.Blue, i == transparent ? 0 : 255 }, 4);
    }
}

static bool read_interlaced(GifFileType *gif, uint8_t *indices)
{
    static const int starts[] = { 0, 4, 2, 1 }, steps[] = { 8, 8, 4, 2 };
    for (int pass = 0; pass < COUNT_OF(starts); pass++)
        for (int y = starts[pass]; y < gif->Image.Height; y += steps[pass])
            if (!DGifGetLine(gif, indices + (size_t)y * gif->Image.Width, gif->Image.Width))
                return false;
    return true;
}

static bool send_rows(GifFileType *gif, int transparent, uint8_t *indices, const struct decoding *decoding)
{
    int width = gif->Image.Width;
    uint8_t palette[256][4];
    fill_palette(gif, transparent, palette);
    uint8_t *row = arena_alloc(decoding->arena, row_size(ROWS_RGBA8, width));
    if (gif->Image.Interlace && !read_interlaced(gif, indices))
        return false;
    for (int y = 0; y < gif->Image.Height; y++, indices += gif->Image.Interlace ? width : 0) {
        if (!gif->Image.Interlace && !DGifGetLine(gif, indices, width))
            return false;
        for (ptrdiff_t x = 0; x < width; x++)
            memcpy(row + x * 4, palette[indices[x]], 4);
        decoding->sink.take(decoding->sink.receiver, row);
    }
    return true;
}

static void close_gif(void *gif)
{
    DGifCloseFile(gif, NULL);
}

static bool decode_gif(const struct source *source, const struct decoding *decoding, struct error *error)
{
    const struct patch *patch = decoding->patch;
    if (!patch->area.width || !patch->area.height)
        return true;
    struct cursor cursor = { source->file, 0 };
    GifFileType *gif = DGifOpen(&cursor, read_bytes, NULL);
    if (!gif)
        return source_out_of_memory(source, error);
    arena_defer(decoding->arena, close_gif, gif);
    cursor.at = (size_t)(patch->data.data - source->file.data);
    int transparent = read_control(&cursor).TransparentColor;
    cursor.at += patch->data.size + 1;
    if (!DGifGetImageDesc(gif))
        return source_damaged(source, "a frame's header is corrupt", error);
    size_t rows_held = gif->Image.Interlace ? patch->area.height : 1;
    uint8_t *indices = arena_try_alloc(decoding->arena, rows_held * patch->area.width);
    if (!indices)
        return source_out_of_memory(source, error);
    return send_rows(gif, transparent, indices, decoding) ||
           source_damaged(source, "its pixels cannot be decoded", error);
}

const struct decoder gif_decoder = { "GIF", matches, open_gif, decode_gif };
