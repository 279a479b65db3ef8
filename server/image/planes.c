/*
 * libheif can do this too, but it needs the picture a second and third time in memory, repeats chroma samples
 * instead of interpolating them, and leaves premultiplied alpha as it is.
 */
#include "image/planes.h"

enum { LUMA, BLUE, RED, ALPHA, PLANE_COUNT, MATRIX_YCGCO = 8 };

/* Red, green and blue from luma and the two chromas. */
struct matrix {
    float weights[3][3];
};

/* Samples become (sample - zero) * scale. */
struct range {
    float zero, scale;
};

static struct matrix matrix_of(int code)
{
    /* The shares of red and blue in luma. */
    static const float shares[][2] = {
        [1] = { 0.2126f, 0.0722f }, [4] = { 0.30f, 0.11f },     [MATRIX_BT601] = { 0.299f, 0.114f },
        [7] = { 0.212f, 0.087f },   [9] = { 0.2627f, 0.0593f }, [10] = { 0.2627f, 0.0593f },
    };
    if (code == MATRIX_IDENTITY)
        return (struct matrix){ { { 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 } } };
    if (code == MATRIX_YCGCO)
        return (struct matrix){ { { 1, -1, 1 }, { 1, 1, 0 }, { 1, -1, -1 } } };
    const float *share = shares[code < COUNT_OF(shares) && shares[code][0] > 0 ? code : MATRIX_BT601];
    float red = 2 * (1 - share[0]), blue = 2 * (1 - share[1]), green = 1 - share[0] - share[1];
    return (struct matrix){
        { { 1, 0, red }, { 1, -blue * share[1] / green, -red * share[0] / green }, { 1, blue, 0 } }
    };
}

static struct range range_of(int depth, bool full, bool chroma)
{
    float step = (float)(1 << depth) / 256;
    float zero = chroma ? 128 * step : full ? 0 : 16 * step;
    return (struct range){ zero, 1 / (full ? 256 * step - 1 : (chroma ? 224 : 219) * step) };
}

/* Three quarters of row `near` and a quarter of row `far`. */
VECTORISED static void load_row(const struct plane *plane, int near, int far, struct range range,
                                float *restrict out)
{
    const uint8_t *a = plane->samples + near * plane->stride, *b = plane->samples + far * plane->stride;
    const uint16_t *deep_a = (const uint16_t *)a, *deep_b = (const uint16_t *)b;
    int width = plane->width;
    if (plane->depth > 8)
        for (int x = 0; x < width; x++)
            out[x] = ((3 * deep_a[x] + deep_b[x]) * 0.25f - range.zero) * range.scale;
    else
        for (int x = 0; x < width; x++)
            out[x] = ((3 * a[x] + b[x]) * 0.25f - range.zero) * range.scale;
}

/* Reads one sample beyond each end of `in`. */
VECTORISED static void double_width(const float *in, int count, float *restrict out)
{
    for (ptrdiff_t x = 0; x < count; x++) {
        out[2 * x] = 0.75f * in[x] + 0.25f * in[x - 1];
        out[2 * x + 1] = 0.75f * in[x] + 0.25f * in[x + 1];
    }
}

/* Row `y` of a plane, at the size of `luma`. */
static void expand_row(const struct plane *plane, const struct plane *luma, int y, struct range range,
                       float *spare, float *out)
{
    bool halved = plane->height < luma->height;
    int near = LESSER(halved ? y / 2 : y, plane->height - 1), far = halved ? near + (y % 2 ? 1 : -1) : near;
    far = CLAMP(far, 0, plane->height - 1);
    if (plane->width == luma->width) {
        load_row(plane, near, far, range, out);
        return;
    }
    load_row(plane, near, far, range, spare + 1);
    spare[0] = spare[1];
    spare[plane->width + 1] = spare[plane->width + 2] = spare[plane->width];
    double_width(spare + 1, (luma->width + 1) / 2, out);
}

/* Leaves straight red, green and blue in the first three rows. */
VECTORISED static void mix(struct matrix matrix, bool premultiplied, int count, float *restrict first,
                           float *restrict second, float *restrict third, const float *alpha)
{
    for (int x = 0; x < count; x++) {
        float color[3], coverage = (premultiplied & (alpha[x] > 0)) ? alpha[x] : 1;
        for (int c = 0; c < 3; c++) {
            const float *weights = matrix.weights[c];
            color[c] = (weights[0] * first[x] + weights[1] * second[x] + weights[2] * third[x]) / coverage;
        }
        first[x] = color[0];
        second[x] = color[1];
        third[x] = color[2];
    }
}

VECTORISED static void interleave(float *const channels[PLANE_COUNT], int count, enum row_layout layout,
                                  uint8_t *restrict row)
{
    const float *red = channels[0], *green = channels[1], *blue = channels[2], *alpha = channels[3];
    uint16_t *deep = (uint16_t *)row;
    if (layout == ROWS_RGBA16)
        for (ptrdiff_t x = 0; x < count; x++) {
            deep[x * 4] = quantise(red[x], UINT16_MAX);
            deep[x * 4 + 1] = quantise(green[x], UINT16_MAX);
            deep[x * 4 + 2] = quantise(blue[x], UINT16_MAX);
            deep[x * 4 + 3] = quantise(alpha[x], UINT16_MAX);
        }
    else
        for (ptrdiff_t x = 0; x < count; x++)
            pixel_store(row + x * 4, quantise(red[x], 255) | quantise(green[x], 255) << 8 |
                                         quantise(blue[x], 255) << 16 | quantise(alpha[x], 255) << 24);
}

static bool plane_fits(const struct plane *plane, const struct plane *luma)
{
    return !plane->samples ||
           (plane->width >= GREATER(luma->width / 2, 1) && plane->width <= luma->width &&
            plane->height >= GREATER(luma->height / 2, 1) && plane->height <= luma->height);
}

bool planes_fit(const struct planar_picture *picture)
{
    const struct plane *luma = &picture->luma;
    return plane_fits(&picture->blue, luma) && plane_fits(&picture->red, luma) &&
           plane_fits(&picture->alpha, luma);
}

void planes_send(struct arena *arena, const struct planar_picture *picture, enum row_layout layout,
                 struct row_sink sink)
{
    const struct plane *planes[] = { &picture->luma, &picture->blue, &picture->red, &picture->alpha };
    int width = picture->luma.width, padded = width + 3;
    float *channels[PLANE_COUNT], *spare = ARENA_ARRAY(arena, float, padded);
    for (int p = 0; p < PLANE_COUNT; p++)
        channels[p] = ARENA_ARRAY(arena, float, padded);
    uint8_t *row = arena_alloc(arena, row_size(layout, width));
    struct matrix matrix = matrix_of(picture->blue.samples ? picture->matrix : MATRIX_BT601);
    for (int y = 0; y < picture->luma.height; y++) {
        for (int p = 0; p < PLANE_COUNT; p++) {
            bool chroma = (p == BLUE || p == RED) && picture->matrix != MATRIX_IDENTITY;
            if (planes[p]->samples)
                expand_row(planes[p], &picture->luma, y,
                           range_of(planes[p]->depth, picture->full_range || p == ALPHA, chroma), spare,
                           channels[p]);
            else
                for (int x = 0; x < width; x++)
                    channels[p][x] = p == ALPHA;
        }
        mix(matrix, picture->premultiplied, width, channels[LUMA], channels[BLUE], channels[RED],
            channels[ALPHA]);
        interleave(channels, width, layout, row);
        sink.take(sink.receiver, row);
    }
}
