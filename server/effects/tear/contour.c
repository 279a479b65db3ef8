/* Cells beside the contour find their nearest point on it, and two sweeps hand those points on. */
#include "effects/tear/contour.h"

/* Positions are in cells. */
struct sweep {
    int columns, rows;
    float *x, *y;   /* each cell's nearest point so far */
    float *squared; /* the distance to it */
};

/* In cells: further than a canvas is long. */
static const float NOWHERE = 1e6F;

/* 1 over the signed distance to the nearer crossing between a cell and its two neighbours on one axis, or 0.
 */
static float crossing_nearness(float before, float here, float after)
{
    static const float least_height = 1e-6F;
    float height = GREATER(fabsf(here), least_height);
    float back = (before < 0) != (here < 0) ? 1 + fabsf(before) / height : 0;
    float ahead = (after < 0) != (here < 0) ? 1 + fabsf(after) / height : 0;
    return ahead >= back ? ahead : -back;
}

/* Returns how many cells touch the contour. */
static int seed(const struct sweep *sweep, const float *values, float level)
{
    int columns = sweep->columns, touching = 0;
    for (int y = 0, i = 0; y < sweep->rows; y++) {
        int up = y > 0 ? -columns : 0, down = y < sweep->rows - 1 ? columns : 0;
        for (int x = 0; x < columns; x++, i++) {
            float here = values[i] - level;
            struct xy nearness = {
                crossing_nearness(values[i - (x > 0)] - level, here, values[i + (x < columns - 1)] - level),
                crossing_nearness(values[i + up] - level, here, values[i + down] - level),
            };
            /* The foot of the perpendicular to the line through the two crossings. */
            float sum = tear_dot(nearness, nearness);
            sweep->squared[i] = sum > 0 ? 1 / sum : NOWHERE * NOWHERE;
            sweep->x[i] = sum > 0 ? x + nearness.x * sweep->squared[i] : 2 * NOWHERE;
            sweep->y[i] = y + nearness.y * sweep->squared[i];
            touching += sum > 0;
        }
    }
    return touching;
}

/* A run of cells, from column `first` of row `y`, each consider the point of one cell in another row. */
VECTORISED static void take_nearer(float *restrict xs, float *restrict ys, float *restrict squares,
                                   const float *restrict other_xs, const float *restrict other_ys, int first,
                                   int count, int y)
{
    for (int i = 0; i < count; i++) {
        struct xy own = { xs[i], ys[i] }, other = { other_xs[i], other_ys[i] };
        struct xy offset = { other.x - (first + i), other.y - y };
        float squared = tear_dot(offset, offset);
        xs[i] = squared < squares[i] ? other.x : own.x;
        ys[i] = squared < squares[i] ? other.y : own.y;
        squares[i] = LESSER(squared, squares[i]);
    }
}

/* Offers row `y` the points of another row, moved by `shift` columns. */
static void offer(const struct sweep *sweep, int y, int other_y, int shift)
{
    int first = shift < 0, own = y * sweep->columns + first, other = other_y * sweep->columns + first + shift;
    take_nearer(sweep->x + own, sweep->y + own, sweep->squared + own, sweep->x + other, sweep->y + other,
                first, sweep->columns - (shift != 0), y);
}

/* Carries points along row `y`, starting from column `x`. */
static void carry(const struct sweep *sweep, int y, int x, int step)
{
    int i = y * sweep->columns + x;
    struct xy point = { sweep->x[i], sweep->y[i] };
    for (int left = sweep->columns; left > 0; left--, x += step, i += step) {
        float squared = (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y);
        if (squared < sweep->squared[i]) {
            sweep->x[i] = point.x;
            sweep->y[i] = point.y;
            sweep->squared[i] = squared;
        } else {
            point = (struct xy){ sweep->x[i], sweep->y[i] };
        }
    }
}

static void sweep_rows(const struct sweep *sweep, int first_row, int step)
{
    for (int y = first_row; y >= 0 && y < sweep->rows; y += step) {
        for (int shift = -1; shift <= 1 && y != first_row; shift++)
            offer(sweep, y, y - step, shift);
        carry(sweep, y, 0, 1);
        carry(sweep, y, sweep->columns - 1, -1);
    }
}

float tear_contour_distances(const struct tear_grid *grid, const float *values, float level, float *distances)
{
    struct arena *scratch = arena_new();
    int count = tear_grid_count(grid);
    struct sweep sweep = { grid->columns, grid->rows, ARENA_ARRAY(scratch, float, count),
                           ARENA_ARRAY(scratch, float, count), distances };
    int touching = seed(&sweep, values, level);
    if (touching > 0) {
        sweep_rows(&sweep, 0, 1);
        sweep_rows(&sweep, grid->rows - 1, -1);
    }
    for (int i = 0; i < count; i++)
        distances[i] = copysignf(sqrtf(distances[i]) * grid->step, values[i] - level);
    arena_free(scratch);
    return touching * grid->step / 2;
}
