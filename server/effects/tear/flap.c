#include "effects/tear/flap.h"

static int bin_at(const struct tear_flap *flap, float along)
{
    float bin = (along - flap->bins_from) / flap->bin_length;
    return (int)CLAMP(bin, 0, TEAR_FLAP_BINS - 1);
}

static bool is_in_lane(const struct tear_flap *flap, const struct tear_layout *layout, struct xy place,
                       float margin)
{
    float offset = tear_dot(place, layout->beam);
    return (offset >= flap->lane.from - margin) & (offset < flap->lane.to + margin);
}

static void clear_bins(struct tear_flap *flap, const struct tear_layout *layout)
{
    static const float shortest_bin = 1.0F / 48;
    flap->bins_from = layout->start;
    flap->bin_length = fmaxf(layout->length / TEAR_FLAP_BINS, shortest_bin);
    for (int i = 0; i < TEAR_FLAP_BINS; i++)
        flap->bins[i] = INTERVAL_EMPTY;
}

/* Takes in a straight run of cells, given the centres of its first and last. */
static void add_run(struct tear_flap *flap, struct xy first, struct xy last, float margin)
{
    struct xy a = first.x < last.x ? first : last, b = first.x < last.x ? last : first;
    interval_widen(&flap->along, a.x - margin, b.x + margin);
    interval_widen(&flap->across, LESSER(a.y, b.y) - margin, GREATER(a.y, b.y) + margin);
    float length = b.x - a.x;
    bool is_across = length < margin;
    for (int bin = bin_at(flap, a.x - margin), end = bin_at(flap, b.x + margin); bin <= end; bin++) {
        float start = flap->bins_from + bin * flap->bin_length - a.x;
        float enter = is_across ? 0 : CLAMP((start - margin) / length, 0, 1);
        float leave = is_across ? 1 : CLAMP((start + flap->bin_length + margin) / length, 0, 1);
        float one = a.y + (b.y - a.y) * enter, other = a.y + (b.y - a.y) * leave;
        interval_widen(&flap->bins[bin], LESSER(one, other) - margin, GREATER(one, other) + margin);
    }
}

void tear_flap_measure(struct tear_flap *flap, const struct tear_layout *layout,
                       const struct tear_field *field, int lane, bool skip_clear)
{
    const struct tear_grid *grid = &field->grid;
    float margin = grid->step / 2 * (fabsf(layout->along.x) + fabsf(layout->along.y));
    flap->lane = layout->lanes[lane];
    flap->along = flap->across = INTERVAL_EMPTY;
    clear_bins(flap, layout);
    for (int row = 0, start = 0; row < grid->rows; row++, start += grid->columns) {
        for (int first = 0, end = 0; first < grid->columns; first = ++end) {
            while (end < grid->columns && field->edges[start + end].print < field->slack &&
                   (!skip_clear || field->alpha[start + end] > 0) &&
                   is_in_lane(flap, layout, tear_grid_place(grid, end, row), grid->step))
                end++;
            if (end > first)
                add_run(flap, tear_track_of(layout, tear_grid_place(grid, first, row)),
                        tear_track_of(layout, tear_grid_place(grid, end - 1, row)), margin);
        }
    }
}

struct interval tear_flap_across(const struct tear_flap *flap, struct interval along)
{
    struct interval across = INTERVAL_EMPTY;
    if (along.to < flap->along.from || along.from > flap->along.to)
        return across;
    for (int bin = bin_at(flap, along.from), last = bin_at(flap, along.to); bin <= last; bin++)
        interval_widen(&across, flap->bins[bin].from, flap->bins[bin].to);
    return across;
}

/* The cells are found first and read afterwards, so that the first loop vectorises. */
VECTORISED void tear_flap_opacities(const struct tear_flap *flap, const struct tear_layout *layout,
                                    const struct tear_field *field, struct xy first, float spacing, int count,
                                    float *restrict opacities)
{
    const struct tear_grid *grid = &field->grid;
    float scale = 1 / grid->step;
    int cells[TEAR_FLAP_MOST_POINTS];
    for (int i = 0; i < count; i++) {
        struct xy place = tear_place_of(layout, (struct xy){ first.x + i * spacing, first.y });
        bool is_paper = (LESSER(place.x, place.y) >= 0) & (place.x < layout->size.x) &
                        (place.y < layout->size.y) & is_in_lane(flap, layout, place, 0);
        int column = LESSER((int)(place.x * scale), grid->columns - 1),
            row = LESSER((int)(place.y * scale), grid->rows - 1);
        cells[i] = is_paper ? row * grid->columns + column : -1;
    }
    for (int i = 0; i < count; i++) {
        float inside = cells[i] < 0 ? 0 : 0.5F - field->edges[cells[i]].print * scale;
        opacities[i] = inside > 0 ? LESSER(inside, 1) * field->alpha[cells[i]] : 0;
    }
}
