#include "image/decoder.h"
#include "image/jpeg_shrink.h"

#include <setjmp.h>
#include <stdlib.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    WHOLE_MARKER = 0xffff,
    MOST_SCANS = 100,      /* each costs a pass over the picture; encoders write about ten */
    MOST_STRAY_BYTES = 16, /* that sloppy encoders leave after a scan */
    ROWS_AT_ONCE = 4,
};

struct reader {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks can find the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    const struct source *source;
    struct error *error;
    JDIMENSION rows_sent;
};

static bool matches(struct bytes file)
{
    return bytes_start_with(file, "\xff\xd8\xff");
}

static void fail(j_common_ptr jpeg)
{
    struct reader *reader = (struct reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
        source_cut_off(reader->source, reader->error);
        break;
    case JERR_OUT_OF_MEMORY:
        source_out_of_memory(reader->source, reader->error);
        break;
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_IMAGE_TOO_BIG:
        error_record(reader->error, ERROR_UNSUPPORTED_PICTURE, "",
                     "fxd reads 8-bit baseline and progressive JPEG, and this is another kind: %s.", message);
        break;
    default:
        source_damaged(reader->source, message, reader->error);
    }
    longjmp(reader->escape, 1);
}

/* Data left over after a scan means that decoding lost its place, unless it is little or mere filler. */
static bool stray_bytes_are_harmless(const struct reader *reader)
{
    if (reader->jpeg.input_scan_number == 0 || reader->errors.msg_parm.i[0] <= MOST_STRAY_BYTES)
        return true;
    const uint8_t *end = reader->jpeg.src->next_input_byte;
    for (int i = 2; i <= MOST_STRAY_BYTES / 2; i++)
        if (end[-i] != end[-1])
            return false;
    return true;
}

/* libjpeg only warns about missing and corrupt data, and paints it grey. */
static void judge_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    bool harmless = level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_BOGUS_ICC || code == JWRN_NOT_SEQUENTIAL ||
                    (code == JWRN_EXTRANEOUS_DATA && stray_bytes_are_harmless((struct reader *)jpeg));
    if (!harmless)
        fail(jpeg);
}

static void watch_scans(j_common_ptr jpeg)
{
    struct reader *reader = (struct reader *)jpeg;
    if (reader->jpeg.input_scan_number > MOST_SCANS) {
        error_record(reader->error, ERROR_OVER_LIMIT, "", "The JPEG file has more than %d progressive scans.",
                     MOST_SCANS);
        longjmp(reader->escape, 1);
    }
    shrink_pass_over_scan(&reader->jpeg);
}

static void start_reader(struct reader *reader)
{
    reader->jpeg.err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = fail;
    reader->errors.emit_message = judge_message;
    jpeg_create_decompress(&reader->jpeg);
    reader->progress.progress_monitor = watch_scans;
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, reader->source->file.data, reader->source->file.size);
}

static void read_metadata(struct arena *arena, j_decompress_ptr jpeg, struct source *source)
{
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        struct bytes content = { marker->data, marker->data_length };
        if (marker->marker == EXIF_MARKER && bytes_start_with(content, "Exif")) {
            source_read_exif(source, content);
            break;
        }
    }
    JOCTET *icc;
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &icc, &size)) {
        arena_defer(arena, free, icc);
        source->color.icc = (struct bytes){ icc, size };
    }
}

static bool read_header(struct arena *arena, struct reader *reader, struct source *source)
{
    j_decompress_ptr jpeg = &reader->jpeg;
    if (setjmp(reader->escape)) {
        /* A size past the limit is the better explanation, whatever went wrong after it. */
        if (jpeg->image_width && jpeg->image_height)
            source_set_size(source, jpeg->image_width, jpeg->image_height, reader->error);
        return false;
    }
    start_reader(reader);
    jpeg_save_markers(jpeg, EXIF_MARKER, WHOLE_MARKER);
    jpeg_save_markers(jpeg, ICC_MARKER, WHOLE_MARKER);
    jpeg_read_header(jpeg, TRUE);
    source->layout = jpeg->out_color_space == JCS_CMYK ? ROWS_CMYK8 : ROWS_RGBA8;
    source->color.grey = jpeg->out_color_space == JCS_GRAYSCALE;
    source->opaque = true;
    source->most_shrink = DCTSIZE;
    read_metadata(arena, jpeg, source);
    return source_set_size(source, jpeg->image_width, jpeg->image_height, reader->error);
}

static bool open_jpeg(struct arena *arena, struct source *source, struct error *error)
{
    struct reader reader = { .source = source, .error = error };
    bool opened = read_header(arena, &reader, source);
    jpeg_destroy_decompress(&reader.jpeg);
    return opened;
}

/* Passes over the rows that an earlier attempt sent. False if skimming stops. */
static bool send_rows(struct reader *reader, const struct decoding *decoding)
{
    j_decompress_ptr jpeg = &reader->jpeg;
    /* libjpeg writes an aligned row past the cache, and reading it back then takes longer than scaling it. */
    JSAMPROW rows[ROWS_AT_ONCE];
    for (int i = 0; i < ROWS_AT_ONCE; i++)
        rows[i] = (JSAMPROW)arena_alloc(decoding->arena, row_size(ROWS_RGBA8, (int)jpeg->output_width + 1)) +
                  row_size(ROWS_RGBA8, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JDIMENSION first = jpeg->output_scanline;
        if (!jpeg_read_scanlines(jpeg, rows, ROWS_AT_ONCE))
            return false;
        for (; reader->rows_sent < jpeg->output_scanline; reader->rows_sent++)
            decoding->sink.take(decoding->sink.receiver, rows[reader->rows_sent - first]);
    }
    return true;
}

static bool read_once(struct reader *reader, const struct decoding *decoding, bool skims)
{
    j_decompress_ptr jpeg = &reader->jpeg;
    start_reader(reader);
    jpeg_read_header(jpeg, TRUE);
    /* Inks are stored inverted, as Photoshop began doing and every reader now expects. */
    jpeg->out_color_space = reader->source->layout == ROWS_CMYK8 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg->scale_num = 1;
    jpeg->scale_denom = decoding->shrink;
    jpeg_start_decompress(jpeg);
    shrink_weigh_frequencies(jpeg);
    if (skims)
        shrink_skim_scan(decoding->arena, jpeg);
    return send_rows(reader, decoding) && jpeg_finish_decompress(jpeg);
}

static bool read_pixels(struct reader *reader, const struct decoding *decoding)
{
    if (setjmp(reader->escape))
        return false;
    if (decoding->shrink > 1 && read_once(reader, decoding, true))
        return true;
    jpeg_destroy_decompress(&reader->jpeg);
    return read_once(reader, decoding, false);
}

static bool decode_jpeg(const struct source *source, const struct decoding *decoding, struct error *error)
{
    struct reader reader = { .source = source, .error = error };
    bool decoded = read_pixels(&reader, decoding);
    jpeg_destroy_decompress(&reader.jpeg);
    return decoded;
}

const struct decoder jpeg_decoder = { "JPEG", matches, open_jpeg, decode_jpeg };
