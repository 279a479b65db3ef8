#include "image/image.h"

#include "image/pixel.h"

#include <sys/mman.h>

/* Faulting in a large picture page by page takes longer than filling it. The kernel may ignore the advice. */
static void prefer_huge_pages(uint8_t *memory, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= lead + HUGE_PAGE)
        madvise(memory + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

bool image_new(struct arena *arena, int width, int height, struct image *image, struct error *error)
{
    *image = (struct image){ .width = width, .height = height };
    image->pixels = arena_try_alloc(arena, image_size(image));
    if (image->pixels)
        prefer_huge_pages(image->pixels, image_size(image));
    return image->pixels || error_out_of_memory(error, "for %d x %d pixels", width, height);
}

static const uint32_t FULL_ALPHA = 0xff000000U;

/* Short enough that most runs are all opaque or all clear, long enough to fill several vectors. */
enum { RUN_PIXELS = 64 };

VECTORISED static bool all_opaque(const uint8_t *pixels, size_t count)
{
    uint32_t common = FULL_ALPHA;
    for (size_t i = 0; i < count; i++)
        common &= pixel_load(pixels, i);
    return common == FULL_ALPHA;
}

bool image_is_opaque(const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        if (!all_opaque(image_at(image, 0, y), (size_t)image->width))
            return false;
    return true;
}

/* Two channels, in bits 0-7 and 16-23: top + under * cover / 255, rounded, and capped because glows add
 * light. */
static inline uint32_t blend_pair(uint32_t top, uint32_t under, uint32_t cover)
{
    const uint32_t channels = 0x00ff00ffU;
    uint32_t product = (under & channels) * cover + 0x00800080U;
    uint32_t sum = (top & channels) + ((product + (product >> 8 & channels)) >> 8 & channels);
    return (sum | (sum >> 8 & 0x00010001U) * 255) & channels;
}

static inline uint32_t blend(uint32_t top, uint32_t under)
{
    uint32_t cover = 255 - (top >> 24);
    return blend_pair(top, under, cover) | blend_pair(top >> 8, under >> 8, cover) << 8;
}

static inline uint32_t straighten(uint32_t pixel)
{
    int alpha = (int)(pixel >> 24);
    float gain = alpha ? 255.0F / (float)alpha : 0.0F;
    uint32_t straight = pixel & FULL_ALPHA;
    for (int shift = 0; shift < 24; shift += 8) {
        int channel = (int)((float)(int)(pixel >> shift & 255) * gain + 0.5F);
        straight |= (uint32_t)LESSER(channel, 255) << shift;
    }
    return straight;
}

VECTORISED static void compose_run(const uint8_t *top, const uint8_t *under, uint8_t *out, size_t count)
{
    uint32_t blended[RUN_PIXELS];
    uint32_t common = FULL_ALPHA, any = 0;
    for (size_t i = 0; i < count; i++) {
        blended[i] = under ? blend(pixel_load(top, i), pixel_load(under, i)) : pixel_load(top, i);
        common &= blended[i];
        any |= blended[i];
    }
    if (common == FULL_ALPHA || any == 0)
        memcpy(out, blended, count * sizeof *blended);
    else
        for (size_t i = 0; i < count; i++)
            pixel_store(out, i, straighten(blended[i]));
}

void image_compose(const struct image *top, const struct image *under, struct image *out)
{
    size_t count = image_size(top) / 4;
    for (size_t i = 0; i < count; i += RUN_PIXELS)
        compose_run(top->pixels + i * 4, under ? under->pixels + i * 4 : NULL, out->pixels + i * 4,
                    LESSER(count - i, (size_t)RUN_PIXELS));
}
