#include "effects/tear/shape.h"

/* Sizes are shares of the mask's width or length unless they say otherwise. */
static const float BAND_TAPER = 0.1F;
static const float WEDGE_TIP = 0.94F, WEDGE_BOW = 0.1F;
static const float CLAW_SPACING = 2.05F, CLAW_BOW = 0.26F;

static const struct claw {
    float length, shift, width, delay;
} claws[TEAR_MOST_LANES] = {
    { 0.70F, 0.04F, 0.86F, 0.12F },
    { 0.92F, 0.00F, 1.00F, 0.00F },
    { 0.74F, -0.06F, 0.90F, 0.06F },
};

/* Far enough for no noise or rim to reach across. */
static const float DEEP = 10;

struct shape {
    float width;
    float reach; /* half the picture's length along the axis, through its middle */
};

/* Each of these takes a point from the mask's middle: x along its axis, y along its beam. */

static float band_distance(struct shape shape, struct xy point)
{
    return fabsf(point.y) - shape.width / 2 * (1 - BAND_TAPER * point.x / shape.reach);
}

static float wedge_distance(struct shape shape, struct xy point)
{
    float t = point.x / shape.reach;
    float middle = shape.width * WEDGE_BOW * (t * t - 0.5F);
    float past_tip = GREATER(point.x - WEDGE_TIP * shape.reach, 0);
    return fabsf(point.y + middle) - shape.width / 2 * (WEDGE_TIP - t) / (WEDGE_TIP + 1) + past_tip;
}

static float claws_distance(struct shape shape, struct xy point)
{
    float t = point.x / shape.reach;
    float bow = shape.width * CLAW_BOW * (t * t - 0.4F);
    float nearest = DEEP;
    for (int i = 0; i < TEAR_MOST_LANES; i++) {
        float out = fabsf(t - claws[i].shift) / claws[i].length;
        float half_width = shape.width / 2 * claws[i].width * (1 - out * (0.35F + 0.65F * out));
        float past_tip = GREATER(out - 1, 0) * shape.reach / 2;
        float distance = fabsf(point.y + bow - (i - 1) * CLAW_SPACING * shape.width) - half_width + past_tip;
        nearest = LESSER(nearest, distance);
    }
    return nearest;
}

static inline float distance_to(enum tear_mask mask, struct shape shape, struct xy point)
{
    if (mask == TEAR_BAND)
        return band_distance(shape, point);
    if (mask == TEAR_DIAGONAL)
        return wedge_distance(shape, point);
    return mask == TEAR_CLAW ? claws_distance(shape, point) : -DEEP;
}

static struct xy middle_of(const struct tear *tear, const struct tear_layout *layout)
{
    return (struct xy){ tear->position.x * layout->size.x, tear->position.y * layout->size.y };
}

int tear_shape_lanes(const struct tear *tear, const struct tear_layout *layout, struct interval *lanes)
{
    int count = !tear->mask.name && tear->mask.choice == TEAR_CLAW && !tear->invert ? TEAR_MOST_LANES : 1;
    float middle = tear_dot(middle_of(tear, layout), layout->beam), spacing = CLAW_SPACING * tear->width;
    for (int i = 0; i < count; i++) {
        lanes[i].from = i == 0 ? -TEAR_FAR : lanes[i - 1].to;
        lanes[i].to = i == count - 1 ? TEAR_FAR : middle + (i - 0.5F) * spacing;
    }
    return count;
}

float tear_shape_delay(const struct tear_layout *layout, int lane)
{
    return layout->lane_count > 1 ? claws[lane].delay : 0;
}

VECTORISED static void fill_row(enum tear_mask mask, struct shape shape, struct xy first, struct xy stride,
                                int count, float sign, float *distances)
{
    for (int i = 0; i < count; i++) {
        struct xy point = { first.x + i * stride.x, first.y + i * stride.y };
        distances[i] = sign * distance_to(mask, shape, point);
    }
}

void tear_shape_distances(const struct tear *tear, const struct tear_layout *layout,
                          const struct tear_grid *grid, float *distances)
{
    struct xy axis = layout->axis, beam = layout->beam, middle = middle_of(tear, layout);
    struct shape shape = { tear->width, layout->chord / 2 };
    struct xy stride = { axis.x * grid->step, beam.x * grid->step };
    for (int row = 0; row < grid->rows; row++, distances += grid->columns) {
        struct xy place = tear_grid_place(grid, 0, row);
        struct xy offset = { place.x - middle.x, place.y - middle.y };
        struct xy first = { tear_dot(offset, axis), tear_dot(offset, beam) };
        fill_row(tear->mask.choice, shape, first, stride, grid->columns, tear->invert ? -1 : 1, distances);
    }
}
