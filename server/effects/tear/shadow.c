/*
 * Points of the flap are bent, dropped onto the grid along the light, and blurred. The points are fixed on
 * the paper and the grid on the sheet, so the shadow does not flicker as the flap moves.
 */
#include "effects/tear/shadow.h"

#include "image/pixel.h"

enum { CLOSE_BLUR = 3, WIDE_BLUR = 7, MARGIN = WIDE_BLUR + 2, MOST_CELLS = 384 * 384, MOST_SIDE = 2048 };
/* Stretches of paper that are cast together. */
enum { BATCH = TEAR_FLAP_MOST_POINTS };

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
    struct xy size = { layout->canvas_width * layout->pixel, layout->canvas_height * layout->pixel };
    bool rolls = tear->curl == TEAR_ROLL;
    float wanted = rolls ? CLAMP(ROLL_STEP * tear->radius, FINEST_STEP, COARSEST_STEP) : SPIRAL_STEP;
    float step = fmaxf(wanted, fmaxf(sqrtf(size.x * size.y / MOST_CELLS), fmaxf(size.x, size.y) / MOST_SIDE));
    /* One margin gathers paper that is just off the canvas, and the second gives its blur room. */
    int columns = (int)(size.x / step) + 4 * MARGIN, rows = (int)(size.y / step) + 4 * MARGIN;
    struct tear_shadow shadow = {
        .layout = layout,
        .field = field,
        .haze = { { columns, rows, NULL }, step / layout->pixel, 2 * MARGIN },
        .step = step,
        .spacing = rolls ? step : SPIRAL_SPACING * step,
        .reach = rolls ? ROLL_REACH * tear->radius : SPIRAL_REACH,
        .shaded_x = INTERVAL_EMPTY,
        .shaded_y = INTERVAL_EMPTY,
    };
    shadow.close = ARENA_ARRAY(arena, float, columns *rows);
    shadow.wide = ARENA_ARRAY(arena, float, columns *rows);
    shadow.spare = ARENA_ARRAY(arena, float, columns *rows);
    shadow.haze.image.pixels = arena_alloc(arena, image_size(&shadow.haze.image));
    shadow.texture = gl_texture_new(arena, GL_RGBA8, columns, rows, GL_LINEAR, NULL);
    return shadow;
}

/* Where the stretches of a batch shade the grid, in cells, and how much if they are opaque. */
struct drops {
    float x[BATCH], y[BATCH], amount[BATCH];
};

static inline void aim_drop(const struct tear_shadow *shadow, struct drops *drops, int index,
                            struct xyz point, struct xy throw)
{
    struct xy pixel = tear_pixel_of(shadow->layout,
                                    (struct xy){ point.x + throw.x * point.z, point.y + throw.y * point.z });
    drops->x[index] = pixel.x / shadow->haze.cell + shadow->haze.margin - 0.5F;
    drops->y[index] = pixel.y / shadow->haze.cell + shadow->haze.margin - 0.5F;
}

/* Each stretch lies between two of the bent points. */
VECTORISED static void aim(const struct tear_shadow *restrict shadow, const struct xyz *restrict bent,
                           int count, struct drops *restrict close, struct drops *restrict wide)
{
    struct xy fall = tear_track_of(shadow->layout, shadow->layout->fall);
    struct xy close_throw = { fall.x * CLOSE_THROW, fall.y * CLOSE_THROW };
    struct xy wide_throw = { fall.x * WIDE_THROW, fall.y * WIDE_THROW };
    float cells = shadow->spacing / (shadow->step * shadow->step), flattening = shadow->layout->flattening;
    for (int i = 0; i < count; i++) {
        float run = bent[i + 1].x - bent[i].x, rise = (bent[i + 1].z - bent[i].z) * flattening;
        struct xyz middle = { bent[i].x + run / 2, bent[i].y, bent[i].z * flattening + rise / 2 };
        float lifted = CLAMP(middle.z / LIFT_OFF, 0, 1), nearness = GREATER(1 - middle.z / shadow->reach, 0);
        float faintness = 1 / (1 + middle.z * middle.z / (HALF_SHADOW_HEIGHT * HALF_SHADOW_HEIGHT));
        aim_drop(shadow, close, i, middle, close_throw);
        aim_drop(shadow, wide, i, middle, wide_throw);
        close->amount[i] = cells * lifted * nearness * fabsf(run);
        wide->amount[i] = cells * lifted * faintness * fabsf(run + wide_throw.x * rise);
    }
}

static void drop(struct tear_shadow *shadow, float *plane, const struct drops *drops, const float *opacities,
                 int count)
{
    int columns = shadow->haze.image.width;
    float right_end = columns - MARGIN - 1, lower_end = shadow->haze.image.height - MARGIN - 1;
    struct interval shaded_x = shadow->shaded_x, shaded_y = shadow->shaded_y;
    for (int i = 0; i < count; i++) {
        float x = drops->x[i], y = drops->y[i], amount = drops->amount[i] * opacities[i];
        if (!(amount > 0 && x >= MARGIN && x < right_end && y >= MARGIN && y < lower_end))
            continue;
        interval_widen(&shaded_x, x, x);
        interval_widen(&shaded_y, y, y);
        float right = x - (int)x, down = y - (int)y;
        float *cell = &plane[(int)y * columns + (int)x];
        cell[0] += amount * (1 - right) * (1 - down);
        cell[1] += amount * right * (1 - down);
        cell[columns] += amount * (1 - right) * down;
        cell[columns + 1] += amount * right * down;
    }
    shadow->shaded_x = shaded_x;
    shadow->shaded_y = shaded_y;
}

/* Casts `count` stretches along the track, from `start` and no further than `end`. */
static void cast_batch(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose,
                       struct xy start, float end, int count)
{
    float opacities[BATCH];
    struct xy flat[BATCH + 1];
    struct xyz bent[BATCH + 1];
    struct drops close, wide;
    struct xy middle = { start.x + shadow->spacing / 2, start.y };
    tear_flap_opacities(flap, shadow->layout, shadow->field, middle, shadow->spacing, count, opacities);
    int first = 0;
    while (first < count && opacities[first] == 0)
        first++;
    while (first < count && opacities[count - 1] == 0)
        count--;
    count -= first;
    for (int i = 0; i <= count; i++)
        flat[i] = (struct xy){ LESSER(start.x + (first + i) * shadow->spacing, end), start.y };
    tear_pose_bend(pose, flat, count + 1, bent);
    aim(shadow, bent, count, &close, &wide);
    drop(shadow, shadow->close, &close, opacities + first, count);
    drop(shadow, shadow->wide, &wide, opacities + first, count);
}

void tear_shadow_cast(struct tear_shadow *shadow, const struct tear_flap *flap, const struct tear_pose *pose)
{
    float spacing = shadow->spacing, end = fminf(pose->anchor, flap->along.to);
    int rows = (int)ceilf((flap->across.to - flap->across.from) / spacing);
    int count = (int)ceilf((end - flap->along.from) / spacing);
    for (int row = 0; row < rows; row++) {
        for (int first = 0; first < count; first += BATCH) {
            struct xy start = { flap->along.from + first * spacing,
                                flap->across.from + (row + 0.5F) * spacing };
            cast_batch(shadow, flap, pose, start, end, LESSER(count - first, BATCH));
        }
    }
}

static size_t row_start(const struct tear_shadow *shadow, struct rect area, int row)
{
    return (size_t)(area.y + row) * (size_t)shadow->haze.image.width + (size_t)area.x;
}

static void clear(const struct tear_shadow *shadow, float *plane, struct rect area)
{
    for (int row = 0; row < area.height; row++)
        memset(plane + row_start(shadow, area, row), 0, sizeof(float) * (size_t)area.width);
}

/* Paper that overlaps casts no more than one layer does. */
static inline void spread(const float *restrict from, float *restrict to, int count, float weight)
{
    for (int i = 0; i < count; i++)
        to[i] += weight * LESSER(from[i], 1);
}

/* Blurs `area` of one plane into another, in steps of `stride` cells, and leaves that area zero. */
VECTORISED static void blur(const struct tear_shadow *shadow, float *from, float *to, struct rect area,
                            int radius, ptrdiff_t stride)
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
    blur(shadow, shadow->spare, plane, area, radius, shadow->haze.image.width);
}

VECTORISED static void darken(struct tear_shadow *shadow, float strength)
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
            pixel_store(shadow->haze.image.pixels, i, (uint32_t)(int)(255.5F - 255 * light) << 24);
        }
    }
    clear(shadow, shadow->close, area);
    clear(shadow, shadow->wide, area);
    shadow->shaded_x = shadow->shaded_y = INTERVAL_EMPTY;
}

void tear_shadow_develop(struct tear_shadow *shadow, float strength)
{
    memset(shadow->haze.image.pixels, 0, image_size(&shadow->haze.image));
    if (!interval_is_empty(shadow->shaded_x))
        darken(shadow, strength);
    gl_texture_write(&shadow->texture, shadow->haze.image.pixels);
}
