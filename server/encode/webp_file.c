#include "encode/webp_file.h"

#include "encode/little_endian.h"

#include <string.h>

/* In bytes. The last three are the contents of chunks; ANMF's goes on with a picture. */
enum { TAG_SIZE = 4, CHUNK_HEADER = 8, FILE_HEADER = 12, VP8X_SIZE = 10, ANIM_SIZE = 6, ANMF_SIZE = 16 };

enum { IS_ANIMATED = 0x02, HAS_ALPHA = 0x10, DOES_NOT_BLEND = 0x02 };

static int append_output(const uint8_t *data, size_t size, const WebPPicture *pixels)
{
    buffer_append(pixels->custom_ptr, data, size);
    return true;
}

bool webp_file_encode(const WebPConfig *config, WebPPicture *pixels, struct buffer *picture)
{
    size_t start = picture->size;
    pixels->writer = append_output;
    pixels->custom_ptr = picture;
    if (!WebPEncode(config, pixels))
        return false;
    uint8_t *file = picture->data + start;
    size_t headers =
        FILE_HEADER + (memcmp(file + FILE_HEADER, "VP8X", TAG_SIZE) ? 0 : CHUNK_HEADER + VP8X_SIZE);
    picture->size -= headers;
    memmove(file, file + headers, picture->size - start);
    return true;
}

void webp_file_append_alpha(struct buffer *picture, struct bytes content)
{
    uint8_t header[] = { 'A', 'L', 'P', 'H', BYTES_4(content.size) };
    buffer_append(picture, header, sizeof header);
    buffer_append(picture, content.data, content.size);
    buffer_append(picture, "", content.size % 2);
}

bool webp_file_has_alpha_chunk(struct bytes picture)
{
    return bytes_start_with(picture, "ALPH");
}

static void write_chunk_header(FILE *out, const char *tag, size_t size)
{
    fputs(tag, out);
    fwrite((uint8_t[]){ BYTES_4(size) }, 1, CHUNK_HEADER - TAG_SIZE, out);
}

/* `size` is that of what follows. A file without `features` needs no chunk to declare them. */
static void write_file_header(FILE *out, const struct clip *clip, uint8_t features, size_t size)
{
    write_chunk_header(out, "RIFF", TAG_SIZE + (features ? CHUNK_HEADER + VP8X_SIZE : 0) + size);
    fputs("WEBP", out);
    if (!features)
        return;
    uint8_t fields[VP8X_SIZE] = { features, 0, 0, 0, BYTES_3(clip->width - 1), BYTES_3(clip->height - 1) };
    write_chunk_header(out, "VP8X", sizeof fields);
    fwrite(fields, 1, sizeof fields, out);
}

void webp_file_write_still(FILE *out, struct splicer *splicer, const struct clip *clip,
                           struct excerpt picture, bool has_alpha_chunk)
{
    write_file_header(out, clip, has_alpha_chunk ? HAS_ALPHA : 0, picture.size);
    splicer_write(splicer, out, picture);
}

static void write_frame(FILE *out, struct splicer *splicer, const struct webp_frame *frame)
{
    struct rect rect = frame->placement.rect;
    uint8_t fields[ANMF_SIZE] = {
        BYTES_3(rect.x / 2),      BYTES_3(rect.y / 2),          BYTES_3(rect.width - 1),
        BYTES_3(rect.height - 1), BYTES_3(frame->milliseconds), frame->placement.blends ? 0 : DOES_NOT_BLEND
    };
    write_chunk_header(out, "ANMF", sizeof fields + frame->picture.size);
    fwrite(fields, 1, sizeof fields, out);
    splicer_write(splicer, out, frame->picture);
}

void webp_file_write_animation(FILE *out, struct splicer *splicer, const struct clip *clip,
                               const struct webp_frame *frames, int count)
{
    size_t size = CHUNK_HEADER + ANIM_SIZE;
    bool has_alpha = !clip->opaque;
    for (int i = 0; i < count; i++) {
        size += CHUNK_HEADER + ANMF_SIZE + frames[i].picture.size;
        has_alpha |= frames[i].placement.blends;
    }
    write_file_header(out, clip, IS_ANIMATED | (has_alpha ? HAS_ALPHA : 0), size);
    uint8_t fields[ANIM_SIZE] = { 0, 0, 0, 0, BYTES_2(clip->plays) }; /* a clear background first */
    write_chunk_header(out, "ANIM", sizeof fields);
    fwrite(fields, 1, sizeof fields, out);
    for (int i = 0; i < count; i++)
        write_frame(out, splicer, &frames[i]);
}
