#include "effects/tear/layout.h"

#include "effects/tear/shape.h"

static const struct xy SHADOW_FALL = { 0.55F, 0.835F };
static const float ROLL_SHEAR = 0.46F, SPIRAL_SHEAR = 0.3F;
/* A slant or a shear that suits a tear of this length would carry a longer flap sideways out of the picture.
 */
static const float USUAL_LENGTH = 1.5F;

static float restraint(float length)
{
    return fminf(USUAL_LENGTH / length, 1);
}

/*
 * How far the fold is from square to the mask. A slanted fold winds the strip into a helix, so that each turn
 * of the roll shows beyond the last.
 */
static float fold_slant(const struct tear *tear)
{
    static const float degrees[] = {
        [TEAR_BAND] = 6, [TEAR_DIAGONAL] = 5, [TEAR_CLAW] = 17, [TEAR_PAGE] = 0
    };
    static const float own_mask_degrees = 12;
    if (tear->mask.name || tear->invert)
        return tear->curl == TEAR_ROLL ? own_mask_degrees * TEAR_DEGREE : 0;
    return degrees[tear->mask.choice] * TEAR_DEGREE;
}

static void set_directions(struct tear_layout *layout, const struct tear *tear)
{
    float direction = tear->direction * TEAR_DEGREE;
    float hand = cosf(direction) < -1e-4F ? -1 : 1;
    layout->axis = (struct xy){ cosf(direction), sinf(direction) };
    layout->beam = (struct xy){ -hand * layout->axis.y, hand * layout->axis.x };
    layout->chord = 1 / fmaxf(fabsf(layout->axis.x) / layout->size.x, fabsf(layout->axis.y) / layout->size.y);
    float heading = direction + hand * fold_slant(tear) * restraint(layout->chord);
    layout->along = (struct xy){ cosf(heading), sinf(heading) };
    layout->across = (struct xy){ -hand * layout->along.y, hand * layout->along.x };
}

struct tear_layout tear_layout_of(const struct tear *tear, const struct stage *stage)
{
    float pixel = 1.0F / LESSER(stage->picture.width, stage->picture.height);
    struct tear_layout layout = {
        .picture = stage->picture,
        .canvas_width = stage->width,
        .canvas_height = stage->height,
        .pixel = pixel,
        .size = { stage->picture.width * pixel, stage->picture.height * pixel },
        .fall = SHADOW_FALL,
    };
    set_directions(&layout, tear);
    layout.start = fminf(layout.along.x, 0) * layout.size.x + fminf(layout.along.y, 0) * layout.size.y;
    layout.length = fabsf(layout.along.x) * layout.size.x + fabsf(layout.along.y) * layout.size.y;
    layout.flattening = tear->curl == TEAR_ROLL ? 1 : restraint(layout.length);
    layout.shear = (tear->curl == TEAR_ROLL ? ROLL_SHEAR : SPIRAL_SHEAR) * layout.flattening;
    layout.lane_count = tear_shape_lanes(tear, &layout, layout.lanes);
    return layout;
}

/* Narrows the shares of the way from `start` to `end` to those that lie between 0 and `limit`. */
static void clip(struct interval *shares, float start, float end, float limit)
{
    static const float least_run = 1e-6F;
    float run = copysignf(fmaxf(fabsf(end - start), least_run), end - start);
    float enter = -start / run, leave = (limit - start) / run;
    shares->from = fmaxf(shares->from, fminf(enter, leave));
    shares->to = fminf(shares->to, fmaxf(enter, leave));
}

bool tear_layout_meets_canvas(const struct tear_layout *layout, struct xy one, struct xy other)
{
    struct xy start = tear_pixel_of(layout, one), end = tear_pixel_of(layout, other);
    struct interval shares = { 0, 1 };
    clip(&shares, start.x, end.x, layout->canvas_width);
    clip(&shares, start.y, end.y, layout->canvas_height);
    return !interval_is_empty(shares);
}

void tear_layout_apply(const struct tear_layout *layout)
{
    gl_set_vec2("given_site.corner", layout->picture.x, layout->picture.y);
    gl_set_vec2("given_site.size", layout->size.x, layout->size.y);
    gl_set_vec2("given_site.along", layout->along.x, layout->along.y);
    gl_set_vec2("given_site.across", layout->across.x, layout->across.y);
    gl_set_vec2("given_site.beam", layout->beam.x, layout->beam.y);
    gl_set_vec2("given_site.fall", layout->fall.x, layout->fall.y);
    gl_set_float("given_site.pixel", layout->pixel);
    gl_set_float("given_site.pixels", 1 / layout->pixel);
    gl_set_float("given_site.shear", layout->shear);
}
