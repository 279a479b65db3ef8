#include "effects/disintegrate/grid.h"

#include "effects/disintegrate/chance.h"

enum { MOST_SHIFT = 3, VECTOR = 8 /* samples; a row of whole vectors leaves no slow remainder */ };

struct grid grid_new(struct arena *arena, const struct site *site, int shift)
{
    struct grid grid = { .shift = LESSER(shift, MOST_SHIFT) };
    grid.columns = ((site->visible.width >> grid.shift) + 1 + VECTOR) / VECTOR * VECTOR;
    grid.rows = (site->visible.height >> grid.shift) + 2;
    grid.blended = ARENA_ARRAY(arena, float, grid.columns);
    return grid;
}

int grid_row_room(const struct site *site)
{
    return site->visible.width + (VECTOR << MOST_SHIFT);
}

ALWAYS_INLINE void widen(const float *restrict samples, int count, int factor, float *restrict out)
{
    for (int i = 0; i + 1 < count; i++)
        for (int phase = 0; phase < factor; phase++)
            out[i * factor + phase] = chance_blend(samples[i], samples[i + 1], (float)phase / factor);
}

VECTORISED void grid_read_row(const struct grid *grid, const float *above, const float *below, int y,
                              float *out)
{
    float share = (float)y / (1 << grid->shift) - (y >> grid->shift), *restrict blended = grid->blended;
    int count = grid->columns;
    for (int i = 0; i < count; i++)
        blended[i] = chance_blend(above[i], below[i], share);
    /* The loop vectorises only for a factor that the compiler knows. */
    if (grid->shift == 0)
        widen(blended, count, 1, out);
    else if (grid->shift == 1)
        widen(blended, count, 2, out);
    else if (grid->shift == 2)
        widen(blended, count, 4, out);
    else
        widen(blended, count, 1 << MOST_SHIFT, out);
}
