#include "image/formats.h"

#include <string.h>

enum { TEXT_SAMPLE = 1024 };

static const struct decoder *const decoders[] = {
    &png_decoder, &jpeg_decoder, &webp_decoder, &gif_decoder, &heic_decoder, &avif_decoder,
};

#define SIGNATURE(offset, text) offset, text, sizeof(text) - 1

static const struct {
    size_t offset;
    const char *signature;
    size_t size;
    const char *description;
} foreign_formats[] = {
    { SIGNATURE(0, "II*\0"), "a TIFF or camera raw file" },
    { SIGNATURE(0, "MM\0*"), "a TIFF or camera raw file" },
    { SIGNATURE(0, "II+\0"), "a TIFF file" },
    { SIGNATURE(0, "MM\0+"), "a TIFF file" },
    { SIGNATURE(0, "%PDF"), "a PDF document" },
    { SIGNATURE(0, "%!PS"), "a PostScript document" },
    { SIGNATURE(0, "BM"), "a BMP file" },
    { SIGNATURE(0, "8BPS"), "a Photoshop file" },
    { SIGNATURE(0, "\xff\x0a"), "a JPEG XL file" },
    { SIGNATURE(4, "JXL "), "a JPEG XL file" },
    { SIGNATURE(4, "jP  "), "a JPEG 2000 file" },
    { SIGNATURE(4, "ftypcrx "), "a camera raw file" },
    { SIGNATURE(4, "ftyp"), "an MP4 or QuickTime video" },
    { SIGNATURE(0, "\x1a\x45\xdf\xa3"), "a WebM or Matroska video" },
    { SIGNATURE(0, "\0\0\1\0"), "a Windows icon (ICO)" },
    { SIGNATURE(0, "PK\3\4"), "a ZIP archive" },
    { SIGNATURE(0, "\x1f\x8b"), "gzip-compressed data" },
    { SIGNATURE(0, "iVBORw0KGg"), "a PNG that is still base64 text" },
    { SIGNATURE(0, "/9j/"), "a JPEG that is still base64 text" },
    { SIGNATURE(0, "data:"), "the text of a data: URL" },
};

const struct decoder *formats_find(struct bytes file)
{
    for (int i = 0; i < COUNT_OF(decoders); i++)
        if (decoders[i]->matches(file))
            return decoders[i];
    return NULL;
}

/* NULL for what is not text. */
static const char *describe_text(struct bytes file)
{
    char text[TEXT_SAMPLE + 1] = { 0 };
    for (size_t i = 0; i < LESSER(file.size, TEXT_SAMPLE); i++) {
        if (file.data[i] < '\t')
            return NULL;
        text[i] = (char)file.data[i];
    }
    const char *start = text + strspn(text, "\xef\xbb\xbf \t\r\n");
    if (*start == '{' || *start == '[')
        return "JSON text";
    if (*start != '<')
        return "plain text";
    if (strcasestr(text, "<html") || strcasestr(text, "<!doctype html"))
        return "an HTML page";
    if (strcasestr(text, "<svg"))
        return "an SVG drawing";
    return start[1] == '?' ? "an XML document" : "an HTML page";
}

static const char *describe(struct bytes file)
{
    for (int i = 0; i < COUNT_OF(foreign_formats); i++) {
        size_t offset = foreign_formats[i].offset, size = foreign_formats[i].size;
        if (file.size >= offset + size && memcmp(file.data + offset, foreign_formats[i].signature, size) == 0)
            return foreign_formats[i].description;
    }
    const char *text = describe_text(file);
    return text ? text : "data in an unknown format";
}

void formats_explain_refusal(struct bytes file, struct error *error)
{
    if (file.size == 0)
        error_record(error, ERROR_UNSUPPORTED_PICTURE, "", "The picture is an empty file. fxd reads %s.",
                     READABLE_FORMATS);
    else
        error_record(error, ERROR_UNSUPPORTED_PICTURE, "", "The picture looks like %s. fxd reads %s.",
                     describe(file), READABLE_FORMATS);
}
