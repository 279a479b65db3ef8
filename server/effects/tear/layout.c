#include "effects/tear/layout.h"

#include "effects/tear/shape.h"

#define DEGREE (TEAR_PI / 180)

static const struct xy SHADOW_FALL = { 0.55F, 0.835F };
static const float SHEARS[] = { [TEAR_ROLL] = 0.46F, [TEAR_SPIRAL] = 0.24F };

/*
 * How far the fold is from square to the mask. A slanted fold winds the strip into a helix, so that each turn
 * of the roll shows beyond the last.
 */
static float fold_slant(const struct tear *tear)
{
    static const float degrees[] = {
        [TEAR_BAND] = 6, [TEAR_DIAGONAL] = 5, [TEAR_CLAW] = 17, [TEAR_PAGE] = 0
    };
    return tear->mask.name || tear->invert ? 0 : degrees[tear->mask.choice] * DEGREE;
}

static void set_directions(struct tear_layout *layout, const struct tear *tear)
{
    float direction = tear->direction * DEGREE;
    float hand = cosf(direction) < -1e-4F ? -1 : 1;
    float heading = direction + hand * fold_slant(tear);
    layout->axis = (struct xy){ cosf(direction), sinf(direction) };
    layout->beam = (struct xy){ -hand * layout->axis.y, hand * layout->axis.x };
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
        .shear = SHEARS[tear->curl],
    };
    set_directions(&layout, tear);
    layout.lane_count = tear_shape_lanes(tear, &layout, layout.lanes);
    return layout;
}

/* Corners count round the canvas. */
static struct xy canvas_corner(const struct tear_layout *layout, int corner)
{
    int x = (corner + 1) & 2 ? layout->canvas_width : 0, y = corner & 2 ? layout->canvas_height : 0;
    struct xy place = { (x - layout->picture.x) * layout->pixel, (y - layout->picture.y) * layout->pixel };
    return tear_track_of(layout, place);
}

float tear_layout_exit(const struct tear_layout *layout, struct interval across)
{
    float exit = -TEAR_FAR;
    for (int corner = 0; corner < 4; corner++) {
        struct xy a = canvas_corner(layout, corner), b = canvas_corner(layout, corner + 1);
        if (a.y >= across.from && a.y <= across.to)
            exit = fmaxf(exit, a.x);
        const float limits[] = { across.from, across.to };
        for (int i = 0; i < COUNT_OF(limits); i++)
            if ((a.y < limits[i]) != (b.y < limits[i]))
                exit = fmaxf(exit, a.x + (b.x - a.x) * (limits[i] - a.y) / (b.y - a.y));
    }
    return exit;
}

void tear_layout_bounds(const struct tear_layout *layout, struct interval *along, struct interval *across)
{
    *along = *across = INTERVAL_EMPTY;
    for (int corner = 0; corner < 4; corner++) {
        struct xy track = canvas_corner(layout, corner);
        interval_widen(along, track.x, track.x);
        interval_widen(across, track.y, track.y);
    }
}

void tear_layout_apply(const struct tear_layout *layout)
{
    gl_set_vec2("canvas_size", layout->canvas_width, layout->canvas_height);
    gl_set_vec2("picture_corner", layout->picture.x, layout->picture.y);
    gl_set_vec2("picture_size", layout->size.x, layout->size.y);
    gl_set_float("pixel", layout->pixel);
    gl_set_vec2("along", layout->along.x, layout->along.y);
    gl_set_vec2("across", layout->across.x, layout->across.y);
    gl_set_vec2("beam", layout->beam.x, layout->beam.y);
    gl_set_vec2("fall", layout->fall.x, layout->fall.y);
    gl_set_float("shear", layout->shear);
}
