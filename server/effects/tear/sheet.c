#include "effects/tear/sheet.h"

#include "effects/blend.h"

#include <float.h>

/* The rim and its shadow show through a translucent flap, so they fade in over this length behind the fold.
 */
static const float FADE_LENGTH = 0.03F;

/* How the folds cross one row of pixels. */
struct crossing {
    float along, along_step; /* where the first pixel lies on the track, and how that changes with each */
    float beam, beam_step;   /* the same across the lanes */
    float lane_ends[TEAR_MOST_LANES - 1];
    float folds[TEAR_MOST_LANES];
};

/* The flap's shader rounds differently, so the sheet tears a hair behind it and leaves no gap at the fold. */
static float held_back(float fold)
{
    return fold - 4 * FLT_EPSILON * (1 + fabsf(fold));
}

static struct crossing crossing_at(const struct tear_sheet *sheet, int y)
{
    const struct tear_layout *layout = sheet->layout;
    struct xy place = tear_place_of_pixel(layout, (struct xy){ 0.5F, y + 0.5F });
    return (struct crossing){
        tear_dot(place, layout->along),
        layout->along.x * layout->pixel,
        tear_dot(place, layout->beam),
        layout->beam.x * layout->pixel,
        { layout->lanes[0].to, layout->lane_count > 1 ? layout->lanes[1].to : TEAR_FAR },
        { held_back(sheet->folds[0]), held_back(sheet->folds[1]), held_back(sheet->folds[2]) },
    };
}

static inline float behind_fold(struct crossing crossing, int x)
{
    float offset = crossing.beam + x * crossing.beam_step;
    float fold = offset < crossing.lane_ends[1] ? crossing.folds[1] : crossing.folds[2];
    fold = offset < crossing.lane_ends[0] ? crossing.folds[0] : fold;
    return fold - (crossing.along + x * crossing.along_step);
}

/* The pixels of a row that any fold may have passed. */
static struct interval reached(struct crossing crossing)
{
    static const float rounding = 1e-4F, least_step = 1e-12F;
    float furthest = GREATER(crossing.folds[0], GREATER(crossing.folds[1], crossing.folds[2]));
    float run = (furthest - crossing.along + rounding) / GREATER(fabsf(crossing.along_step), least_step);
    return crossing.along_step > 0 ? (struct interval){ -INFINITY, run + 1 }
                                   : (struct interval){ -run, INFINITY };
}

VECTORISED static void tear_hole(struct crossing crossing, int from, int to, uint8_t *row)
{
    for (int x = from; x < to; x++)
        pixel_store(row, x, pixel_load(row, x) & (behind_fold(crossing, x) > 0 ? 0 : UINT32_MAX));
}

static inline float share_of(uint32_t level)
{
    return (int)level * (1.0F / 255);
}

/* `shown` is the opacity of the rim and its shadow. Translucent paper lets the print through. */
static inline uint32_t marked(uint32_t print, uint32_t mark, struct color paper, float shown)
{
    float ink = share_of(pixel_red(mark)), bare = share_of(pixel_green(mark));
    float alpha = share_of(pixel_alpha(print)), lit = shown * bare * share_of(pixel_blue(mark));
    float of_print = ink + lit * (1 - paper.a), of_paper = lit * paper.a * alpha;
    float shade = share_of(pixel_alpha(mark)) * GREATER(1 - ink - bare, 0);
    return blend_level(share_of(pixel_red(print)) * of_print + paper.r * of_paper) |
           blend_level(share_of(pixel_green(print)) * of_print + paper.g * of_paper) << 8 |
           blend_level(share_of(pixel_blue(print)) * of_print + paper.b * of_paper) << 16 |
           blend_level(alpha * (ink + shown * (bare + shade))) << 24;
}

VECTORISED static void tear_edge(const struct tear *tear, struct crossing crossing, int from, int to,
                                 const uint8_t *restrict marks, uint8_t *restrict row)
{
    struct color paper = tear->paper;
    float fade_rate = 1 / fminf(FADE_LENGTH, tear->radius);
    for (int x = from; x < to; x++) {
        uint32_t print = pixel_load(row, x);
        float behind = behind_fold(crossing, x);
        float shown = pixel_alpha(print) < PIXEL_OPAQUE ? CLAMP(behind * fade_rate, 0, 1) : 1;
        uint32_t torn = marked(print, pixel_load(marks, x - from), paper, shown);
        pixel_store(row, x, behind > 0 ? torn : print);
    }
}

static void paint_row(const void *subject, int y, uint8_t *row)
{
    const struct tear_sheet *sheet = subject;
    const struct tear_tiles *tiles = &sheet->baked->tiles;
    struct crossing crossing = crossing_at(sheet, y);
    struct interval passed = reached(crossing);
    memcpy(row, image_at(sheet->source, 0, y), (size_t)sheet->source->width * 4);
    for (int i = tiles->first_runs[y / tiles->side]; i < tiles->first_runs[y / tiles->side + 1]; i++) {
        struct tear_run run = tiles->runs[i];
        int end = run.area.x + run.area.width;
        int from = (int)CLAMP(passed.from, run.area.x, end), to = (int)CLAMP(passed.to, from, end);
        if (run.kind == TEAR_TILE_HOLE)
            tear_hole(crossing, from, to, row);
        else
            tear_edge(sheet->tear, crossing, from, to,
                      image_at(&sheet->baked->marks, run.start + from - run.area.x, y - run.area.y), row);
    }
}

void tear_sheet_paint(const struct tear_sheet *sheet, const struct haze *shadow,
                      const struct gl_texture *canvas)
{
    underlay_paint((struct underlay){ paint_row, sheet, .haze = shadow }, canvas);
}
