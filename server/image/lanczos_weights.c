#include "image/lanczos_weights.h"

#include <math.h>

/* sinc(x) * sinc(x / 3) up to a factor, from one sine: sin 3a = sin a * (3 - 4 sin² a). */
static float kernel(float x)
{
    float angle = (float)M_PI / LANCZOS_LOBES * GREATER(fabsf(x), 1e-6f), sine = sinf(angle);
    return sine * sine * (3 - 4 * sine * sine) / (angle * angle);
}

static int mirrored(int index, int size)
{
    int inside = index < 0 ? -1 - index : index >= size ? 2 * size - 1 - index : index;
    return CLAMP(inside, 0, size - 1);
}

static double stretch_of(struct axis axis)
{
    return fmax(axis.length / axis.result_size, 1);
}

/* Returns the first tap. */
static int weigh_pixel(struct axis axis, int index, int taps, int copies, float *values)
{
    double stretch = stretch_of(axis),
           centre = axis.start + (index + 0.5) * axis.length / axis.result_size - 0.5;
    int low = (int)floor(centre - LANCZOS_LOBES * stretch) + 1,
        high = (int)ceil(centre + LANCZOS_LOBES * stretch);
    int first = CLAMP(low, 0, GREATER(axis.source_size - taps, 0));
    double total = 0;
    for (int x = low; x < high; x++) {
        float weight = kernel((float)((x - centre) / stretch));
        ptrdiff_t tap = CLAMP(mirrored(x, axis.source_size) - first, 0, taps - 1);
        values[tap * copies] += weight;
        total += weight;
    }
    for (float *tap = values; tap < values + (ptrdiff_t)taps * copies; tap += copies) {
        float share = *tap / (float)total;
        for (int i = 0; i < copies; i++)
            tap[i] = share;
    }
    return first;
}

bool lanczos_weigh(struct arena *arena, struct axis axis, int copies, struct weights *weights)
{
    int taps = (int)fmin(ceil(2 * LANCZOS_LOBES * stretch_of(axis)), axis.source_size);
    weights->taps = taps + taps % 2;
    size_t stride = (size_t)weights->taps * copies;
    weights->firsts = ARENA_ARRAY(arena, int, axis.result_size);
    weights->values = arena_try_alloc(arena, axis.result_size * stride * sizeof(float));
    for (int i = 0; i < axis.result_size && weights->values; i++)
        weights->firsts[i] = weigh_pixel(axis, i, weights->taps, copies, weights->values + i * stride);
    return weights->values;
}
