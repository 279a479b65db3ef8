#include "image/jpeg_shrink.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A coefficient that is out by this much moves a shrunk pixel by about one level, before Lanczos. */
enum { LARGEST_UNSEEN_ERROR = 8 };

static bool is_chroma(j_decompress_ptr jpeg, int component)
{
    return (jpeg->jpeg_color_space == JCS_YCbCr || jpeg->jpeg_color_space == JCS_YCCK) &&
           (component == 1 || component == 2);
}

/*
 * libjpeg shrinks by averaging boxes of pixels, which lets fine patterns through as moire. Dropping the high
 * frequencies and weighting the rest, in the table that dequantises them, takes most of that away. The
 * weights are a least-squares fit of "shrink, then Lanczos by 2.3" to Lanczos alone. Chroma has none, because
 * its overshoot would be clipped at the edges of saturated colours.
 */
void shrink_weigh_frequencies(j_decompress_ptr jpeg)
{
    static const float half[DCTSIZE] = { 1, 1.01f, 1.14f, 1.6f }, quarter[DCTSIZE] = { 1, 1.19f };
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        const float *weights = component->DCT_scaled_size == DCTSIZE / 2 ? half : quarter;
        MULTIPLIER *table = component->dct_table;
        for (int i = 0; i < DCTSIZE2 && component->DCT_scaled_size < DCTSIZE; i++)
            if (!shrink_uses(component, i))
                table[i] = 0;
            else if (!is_chroma(jpeg, c))
                table[i] = (MULTIPLIER)lroundf(table[i] * weights[i / DCTSIZE] * weights[i % DCTSIZE]);
    }
}

/* Only the last scan of a band can go, since each builds on the one before. */
static bool scan_would_show(j_decompress_ptr jpeg)
{
    const jpeg_component_info *component = jpeg->cur_comp_info[0];
    if (jpeg->Ss == 0 || jpeg->Al > 0 || component->DCT_scaled_size == DCTSIZE)
        return true;
    bool adds_last_bit = jpeg->Ah > 0;
    for (int i = jpeg->Ss; i <= jpeg->Se; i++) {
        int place = jpeg_natural_order[i];
        if (shrink_uses(component, place) &&
            (!adds_last_bit || component->quant_table->quantval[place] > LARGEST_UNSEEN_ERROR))
            return true;
    }
    return false;
}

/* Of the data up to the next marker that is not a restart. */
static size_t scan_size(const struct jpeg_source_mgr *input)
{
    const uint8_t *start = input->next_input_byte, *end = start + input->bytes_in_buffer;
    for (const uint8_t *at = start; (at = memchr(at, MARKER_PREFIX, end - at)) && at + 1 < end; at++)
        if (at[1] != 0 && at[1] != MARKER_PREFIX && (at[1] & ~7) != JPEG_RST0)
            return at - start;
    return input->bytes_in_buffer;
}

static boolean leave_mcu(j_decompress_ptr jpeg, JBLOCKROW *blocks)
{
    (void)jpeg, (void)blocks;
    return TRUE;
}

void shrink_pass_over_scan(j_decompress_ptr jpeg)
{
    if (!jpeg->progressive_mode || jpeg->input_iMCU_row > 0 || scan_would_show(jpeg))
        return;
    skip_input(jpeg->src, scan_size(jpeg->src));
    jpeg->entropy->decode_mcu = leave_mcu;
}
