/* Decodes a JPEG with and without skimming. The unit test and the fuzzer share it. */
#pragma once

#include "base/buffer.h"
#include "image/jpeg_shrink.h"

#include <setjmp.h>
#include <string.h>

enum skimming { SKIMMING_AGREES, SKIMMING_STOPS, SKIMMING_DIFFERS };

struct attempt {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks can find the rest */
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    struct buffer *rows;
    bool finished;
};

static void give_up(j_common_ptr jpeg)
{
    longjmp(((struct attempt *)jpeg)->escape, 1);
}

static void give_up_on_damage(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code != JWRN_EXTRANEOUS_DATA)
        give_up(jpeg);
}

static void decode_rows(struct arena *arena, struct attempt *attempt, struct bytes file, int shrink,
                        bool skims)
{
    j_decompress_ptr jpeg = &attempt->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
    jpeg->scale_denom = shrink;
    jpeg_start_decompress(jpeg);
    shrink_weigh_frequencies(jpeg);
    if (skims)
        shrink_skim_scan(arena, jpeg);
    size_t size = (size_t)jpeg->output_width * jpeg->output_components;
    for (; jpeg->output_scanline < jpeg->output_height; attempt->rows->size += size)
        if (!jpeg_read_scanlines(jpeg, (JSAMPROW[]){ buffer_reserve(attempt->rows, size) }, 1))
            return;
    attempt->finished = jpeg_finish_decompress(jpeg);
}

static const struct attempt *try_decoding(struct arena *arena, struct bytes file, int shrink, bool skims)
{
    struct attempt *volatile attempt = ARENA_NEW(arena, struct attempt);
    attempt->rows = buffer_new(arena);
    attempt->jpeg.err = jpeg_std_error(&attempt->errors);
    attempt->errors.error_exit = give_up;
    attempt->errors.emit_message = give_up_on_damage;
    if (!setjmp(attempt->escape))
        decode_rows(arena, attempt, file, shrink, skims);
    jpeg_destroy_decompress(&attempt->jpeg);
    return attempt;
}

/* Skimming may stop early. It may not change a row, nor finish a file that libjpeg finds damaged. */
static enum skimming compare_skimming(struct arena *arena, struct bytes file, int shrink)
{
    const struct attempt *skimmed = try_decoding(arena, file, shrink, true);
    const struct attempt *plain = try_decoding(arena, file, shrink, false);
    size_t size = LESSER(skimmed->rows->size, plain->rows->size);
    if ((size && memcmp(skimmed->rows->data, plain->rows->data, size) != 0) ||
        (skimmed->finished && !plain->finished))
        return SKIMMING_DIFFERS;
    return skimmed->finished ? SKIMMING_AGREES : SKIMMING_STOPS;
}
