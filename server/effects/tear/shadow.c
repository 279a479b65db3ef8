/*
 * Points of the flap are bent, dropped onto the grid along the light, and blurred. The points are fixed on
 * the paper and the grid on the sheet, so the shadow does not flicker as the flap moves.
 */
#include "effects/tear/shadow.h"

#include <string.h>

enum { CLOSE_BLUR = 3, WIDE_BLUR = 7, MARGIN = WIDE_BLUR + 2, MOST_CELLS = 384 * 384, MOST_SIDE = 2048 };

/* How far a shadow falls from the paper, for each length of height. */
static const float CLOSE_THROW = 0.1F, WIDE_THROW = 0.5F;
static const float CLOSE_DARKNESS = 0.56F, WIDE_DARKNESS = 0.44F;
/* Paper that has barely left the sheet casts nothing, and light gets round paper that is high above it. */
static const float LIFT_OFF = 0.025F, HALF_SHADOW_HEIGHT = 0.55F;
/* A roll's shadow is in proportion to its innermost radius. */
static const float ROLL_STEP = 0.36F, ROLL_REACH = 5, FINEST_STEP = 0.008F, COARSEST_STEP = 0.024F;
/* A spiral stretches the paper, so it is sampled more finely than its shadow is kept. */
static const float SPIRAL_STEP = 0.02F, SPIRAL_SPACING = 0.6F, SPIRAL_REACH = 0.3F;

struct tear_shadow tear_shadow_new(struct arena *arena, const struct tear *tear,
                                   const struct tear_layout *layout, const struct tear_field *field)
{
    struct interval along = layout->canvas_along, across = layout->canvas_across;
    struct xy size = { along.to - along.from, across.to - across.from };
    bool rolls = tear->curl == TEAR_ROLL;
    float wanted = rolls ? CLAMP(ROLL_STEP * tear->radius, FINEST_STEP, COARSEST_STEP) : SPIRAL_STEP;
    float step = fmaxf(wanted, fmaxf(sqrtf(size.x * size.y / MOST_CELLS), fmaxf(size.x, size.y) / MOST_SIDE));
    /* One margin gathers paper that is just off the canvas, and the second gives its blur room. */
    struct tear_shadow shadow = {
        .layout = layout,
        .field = field,
        .corner = { along.from - 2 * MARGIN * step, across.from - 2 * MARGIN * step },
        .step = step,
        .columns = (int)(size.x / step) + 4 * MARGIN,
        .rows = (int)(size.y / step) + 4 * MARGIN,
        .spacing = rolls ? step : SPIRAL_SPACING * step,
        .reach = rolls ? ROLL_REACH * tear->radius : SPIRAL_REACH,
        .shaded_x = INTERVAL_EMPTY,
        .shaded_y = INTERVAL_EMPTY,
    };
    int count = shadow.columns * shadow.rows;
    shadow.close = ARENA_ARRAY(arena, float, count);
    shadow.wide = ARENA_ARRAY(arena, float, count);
    shadow.spare = ARENA_ARRAY(arena, float, shadow.columns *shadow.rows);
    shadow.darkness = ARENA_ARRAY(arena, uint8_t, count);
    shadow.texture = gl_texture_new(arena, GL_R8, shadow.columns, shadow.rows, GL_LINEAR, NULL);
    return shadow;
}

static void drop(struct tear_shadow *shadow, float *plane, struct xyz point, struct xy throw, float amount)
{
    float x = (point.x + throw.x * point.z - shadow->corner.x) / shadow->step;
    float y = (point.y + throw.y * point.z - shadow->corner.y) / shadow->step;
    if (!(x >= MARGIN && x < shadow->columns - MARGIN - 1 && y >= MARGIN && y < shadow->rows - MARGIN - 1))
        return;
    interval_widen(&shadow->shaded_x, x, x);
    interval_widen(&shadow->shaded_y, y, y);
    float right = x - (int)x, down = y - (int)y;
    float *cell = plane + (size_t)y * (size_t)shadow->columns + (size_t)x;
    cell[0] += amount * (1 - right) * (1 - down);
    cell[1] += amount * right * (1 - down);
    cell[shadow->columns] += amount * (1 - right) * down;
    cell[shadow->columns + 1] += amount * right * down;
}

/* Casts the stretch of paper between two bent points. */
static void cast_between(struct tear_shadow *shadow, struct xyz a, struct xyz b, struct xy fall,
                         float opacity)
{
    a.z *= shadow->layout->flattening;
    b.z *= shadow->layout->flattening;
    struct xyz middle = { (a.x + b.x) / 2, a.y, (a.z + b.z) / 2 };
    float cells = opacity * shadow->spacing / (shadow->step * shadow->step);
    float lifted = CLAMP(middle.z / LIFT_OFF, 0, 1), nearness = GREATER(1 - middle.z / shadow->reach, 0);
    float faintness = 1 / (1 + middle.z * middle.z / (HALF_SHADOW_HEIGHT * HALF_SHADOW_HEIGHT));
    struct xy close = { fall.x * CLOSE_THROW, fall.y * CLOSE_THROW };
    struct xy wide = { fall.x * WIDE_THROW, fall.y * WIDE_THROW };
    drop(shadow, shadow->close, middle, close, cells * lifted * nearness * fabsf(b.x - a.x));
    drop(shadow, shadow->wide, middle, wide,
         cells * lifted * faintness * fabsf(b.x - a.x + wide.x * (b.z - a.z)));
}

static void cast_row(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose,
                     float across)
{
    const struct tear_layout *layout = shadow->layout;
    struct xy fall = tear_track_of(layout, layout->fall);
    float end = fminf(pose->anchor, flap->along.to);
    int count = (int)ceilf((end - flap->along.from) / shadow->spacing);
    struct xyz last = { 0 };
    bool has_last = false;
    for (int i = 0; i < count; i++) {
        float from = flap->along.from + i * shadow->spacing;
        struct xy place = tear_place_of(layout, (struct xy){ from + shadow->spacing / 2, across });
        float opacity = tear_flap_opacity(flap, layout, shadow->field, place);
        if (opacity > 0) {
            struct xyz first = has_last ? last : tear_pose_bend(pose, (struct xy){ from, across });
            last = tear_pose_bend(pose, (struct xy){ LESSER(from + shadow->spacing, end), across });
            cast_between(shadow, first, last, fall, opacity);
        }
        has_last = opacity > 0;
    }
}

void tear_shadow_cast(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose)
{
    int rows = (int)ceilf((flap->across.to - flap->across.from) / shadow->spacing);
    for (int row = 0; row < rows; row++)
        cast_row(shadow, flap, pose, flap->across.from + (row + 0.5F) * shadow->spacing);
}

static size_t row_start(const struct tear_shadow *shadow, struct rect area, int row)
{
    return (size_t)(area.y + row) * (size_t)shadow->columns + (size_t)area.x;
}

static void clear(const struct tear_shadow *shadow, float *plane, struct rect area)
{
    for (int row = 0; row < area.height; row++)
        memset(plane + row_start(shadow, area, row), 0, sizeof(float) * (size_t)area.width);
}

/* Paper that overlaps casts no more than one layer does. */
VECTORISED static void spread(const float *restrict from, float *restrict to, int count, float weight)
{
    for (int i = 0; i < count; i++)
        to[i] += weight * LESSER(from[i], 1);
}

/* Blurs `area` of one plane into another, in steps of `stride` cells, and leaves that area zero. */
static void blur(const struct tear_shadow *shadow, float *from, float *to, struct rect area, int radius,
                 ptrdiff_t stride)
{
    for (int tap = -radius; tap <= radius; tap++) {
        float weight = (1 + cosf(TEAR_PI * tap / (radius + 1))) / (2 * (radius + 1));
        for (int row = 0; row < area.height; row++) {
            size_t start = row_start(shadow, area, row);
            spread(from + start, to + start + tap * stride, area.width, weight);
        }
    }
    clear(shadow, from, area);
}

static void soften(const struct tear_shadow *shadow, float *plane, struct rect area, int radius)
{
    blur(shadow, plane, shadow->spare, area, radius, 1);
    area.x -= radius;
    area.width += 2 * radius;
    blur(shadow, shadow->spare, plane, area, radius, shadow->columns);
}

/* Turns what has been cast into darkness, and returns the cells that it touches. */
static struct rect develop(struct tear_shadow *shadow, float strength)
{
    int left = (int)shadow->shaded_x.from, top = (int)shadow->shaded_y.from;
    struct rect area = { left, top, (int)shadow->shaded_x.to + 2 - left, (int)shadow->shaded_y.to + 2 - top };
    soften(shadow, shadow->close, area, CLOSE_BLUR);
    soften(shadow, shadow->wide, area, WIDE_BLUR);
    area = (struct rect){ left - WIDE_BLUR, top - WIDE_BLUR, area.width + 2 * WIDE_BLUR,
                          area.height + 2 * WIDE_BLUR };
    float close = 1 - powf(1 - CLOSE_DARKNESS, strength), wide = 1 - powf(1 - WIDE_DARKNESS, strength);
    for (int row = 0; row < area.height; row++) {
        for (size_t i = row_start(shadow, area, row), end = i + (size_t)area.width; i < end; i++) {
            float light = (1 - close * shadow->close[i]) * (1 - wide * shadow->wide[i]);
            shadow->darkness[i] = (uint8_t)(255.5F - 255 * light);
        }
    }
    clear(shadow, shadow->close, area);
    clear(shadow, shadow->wide, area);
    shadow->shaded_x = shadow->shaded_y = INTERVAL_EMPTY;
    return area;
}

void tear_shadow_draw(struct tear_shadow *shadow, const struct tear_sheet *sheet, float strength)
{
    memset(shadow->darkness, 0, (size_t)shadow->columns * (size_t)shadow->rows);
    struct rect area = interval_is_empty(shadow->shaded_x) ? (struct rect){ 0 } : develop(shadow, strength);
    gl_texture_write(&shadow->texture, shadow->darkness);

    tear_sheet_use(sheet, "tear/box.vert", "tear/shadow.frag");
    tear_shadow_apply(shadow, 0);
    float left = shadow->corner.x + area.x * shadow->step, top = shadow->corner.y + area.y * shadow->step;
    float right = left + area.width * shadow->step;
    gl_set_vec3("first_side", left, right, top);
    gl_set_vec3("second_side", left, right, top + area.height * shadow->step);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void tear_shadow_apply(const struct tear_shadow *shadow, int unit)
{
    gl_texture_bind(&shadow->texture, unit);
    gl_set_int("shadow_map", unit);
    gl_set_vec2("shadow_corner", shadow->corner.x, shadow->corner.y);
    gl_set_vec2("shadow_size", shadow->columns, shadow->rows);
    gl_set_float("shadow_step", shadow->step);
}
