#include "encode/changes.h"

#include <math.h>
#include <string.h>

static bool same_pixels(const struct image *a, const struct image *b, int x, int y, int count)
{
    return memcmp(image_at(a, x, y), image_at(b, x, y), (size_t)count * 4) == 0;
}

struct rect changes_between(const struct image *before, const struct image *after)
{
    int width = after->width, top = 0, bottom = after->height;
    while (top < bottom && same_pixels(before, after, 0, top, width))
        top++;
    if (top == bottom)
        return (struct rect){ 0 };
    while (same_pixels(before, after, 0, bottom - 1, width))
        bottom--;

    int left = width, right = 0;
    for (int y = top; y < bottom; y++) {
        if (!same_pixels(before, after, 0, y, left))
            for (left = 0; same_pixels(before, after, left, y, 1);)
                left++;
        if (!same_pixels(before, after, right, y, width - right))
            for (right = width; same_pixels(before, after, right - 1, y, 1);)
                right--;
    }
    return (struct rect){ left, top, right - left, bottom - top };
}

/* The nudge sends every tie the same way, however the sum that led to it was rounded. */
static long long nearest_tick(double ticks)
{
    return llround(ticks + 1e-6);
}

int changes_delay(const struct clip *clip, int first, int end, double ticks_per_second)
{
    return (int)(nearest_tick(clip->starts[end] * ticks_per_second) -
                 nearest_tick(clip->starts[first] * ticks_per_second));
}

int changes_next(const struct clip *clip, const struct piece *pieces, int index)
{
    do
        index++;
    while (index < clip->frame_count && !pieces[index].heading);
    return index;
}
