#include "effects/tear/field.h"

#include "effects/tear/contour.h"
#include "effects/tear/noise.h"
#include "effects/tear/shape.h"

/* Cells across the shorter side. A drawn mask keeps more of its detail on a large canvas. */
enum { SHAPE_CELLS = 128, MOST_MASK_CELLS = 512, MASK_CELL_PIXELS = 2 };

static const float HOLE_LEVEL = 0.5F, PRINT_LEVEL = 0.7F;

/* Nothing is drawn further than this from an edge, so cells beyond it stay smooth. */
static const float INFLUENCE = 0.1F;
/* Beyond any rim, and within the range of a 16-bit float. */
static const float FARTHEST = 4;
/* The most that bake.frag moves an edge, at a `detail` of 1. */
static const float DETAIL_REACH = 0.011F;
/* Strokes of a mask that are narrower than this are torn more gently, so that lettering stays legible. */
static const float BROAD_STROKE = 0.36F, LEAST_GENTLENESS = 0.12F;

static const float SWELL_FREQUENCY = 4.7F;
static const struct octave {
    float frequency, amplitude;
} LURCH = { 7, 0.018F }, JAG = { 17, 0.0095F };

/* The rim's width runs between these multiples of the typical one. */
static const float NARROWEST_RIM = 0.26F, WIDEST_RIM = 2.2F, RIM_JAG = 0.34F;
/* A soft mask's wide rim varies only by as much as one of this width would. */
static const float MOST_VARIED_RIM = 0.03F;

struct raggedness {
    float strength, rim;
    float unevenness; /* of the rim, from 0 to 1; it leaves the hole alone, so even lettering can bear it */
    uint32_t seed;
};

/* Two noises from -1 to 1 that are linear on a lattice of triangles, so that edges get corners. */
static inline struct xy facets(struct xy place, float frequency, struct xy turn, uint32_t salt)
{
    float y = (turn.y * place.x + turn.x * place.y) * frequency;
    float x = (turn.x * place.x - turn.y * place.y) * frequency + y / 2;
    float left = floorf(x), top = floorf(y);
    int column = (int)left, row = (int)top, upper = x - left > y - top;
    float most = GREATER(x - left, y - top), least = LESSER(x - left, y - top);
    struct xy a = tear_random(column, row, salt), b = tear_random(column + upper, row + 1 - upper, salt);
    struct xy c = tear_random(column + 1, row + 1, salt);
    return (struct xy){ a.x * (1 - most) + b.x * (most - least) + c.x * least,
                        a.y * (1 - most) + b.y * (most - least) + c.y * least };
}

static inline struct tear_edges roughen(struct tear_edges smooth, struct xy place, struct raggedness ragged)
{
    /* Each lattice is turned its own way, and none lies square to the picture. */
    struct xy swell = facets(place, SWELL_FREQUENCY, (struct xy){ 0.96F, 0.28F }, ragged.seed * 3);
    struct xy lurch = facets(place, LURCH.frequency, (struct xy){ 0.8F, 0.6F }, ragged.seed * 3 + 1);
    struct xy jag = facets(place, JAG.frequency, (struct xy){ 0.28F, 0.96F }, ragged.seed * 3 + 2);
    float shift = ragged.strength * (LURCH.amplitude * lurch.x + JAG.amplitude * jag.x);

    float share = CLAMP(0.5F + 0.55F * swell.x + 0.42F * lurch.y, 0, 1);
    float multiple = NARROWEST_RIM + (WIDEST_RIM - NARROWEST_RIM) * share * sqrtf(share);
    float variation = (multiple * (1 + RIM_JAG * jag.y) - 1) * ragged.unevenness;
    float rim = smooth.hole - smooth.print;
    float varied = LESSER(rim, GREATER(ragged.rim, MOST_VARIED_RIM));
    return (struct tear_edges){ smooth.hole + shift, smooth.print + shift - varied * variation };
}

VECTORISED static void roughen_run(struct tear_edges *edges, int first, int end, float y, float step,
                                   struct raggedness ragged)
{
    for (int i = first; i < end; i++)
        edges[i] = roughen(edges[i], (struct xy){ (i + 0.5F) * step, y }, ragged);
}

static void roughen_field(struct tear_field *field, struct raggedness ragged)
{
    const struct tear_grid *grid = &field->grid;
    float reach = INFLUENCE + ragged.strength * (LURCH.amplitude + JAG.amplitude);
    float rim_reach = reach + 2 * GREATER(ragged.rim, MOST_VARIED_RIM);
    for (int row = 0; row < grid->rows; row++) {
        struct tear_edges *edges = field->edges + (size_t)row * (size_t)grid->columns;
        for (int first = 0, end = 0; first < grid->columns; first = ++end) {
            while (end < grid->columns && edges[end].hole > -reach && edges[end].print < rim_reach)
                end++;
            if (end > first)
                roughen_run(edges, first, end, tear_grid_place(grid, 0, row).y, grid->step, ragged);
        }
    }
}

/* The rim is at least `rim` wide, however hard the mask's edge. */
static void set_edges(struct tear_field *field, const float *hole, const float *print, float rim)
{
    for (int i = 0, count = tear_grid_count(&field->grid); i < count; i++) {
        float to_hole = CLAMP(hole[i], -FARTHEST, FARTHEST), to_print = GREATER(print[i], -FARTHEST);
        field->edges[i] = (struct tear_edges){ to_hole, LESSER(to_print, to_hole - rim) };
    }
}

static void read_mask(const struct tear_grid *grid, const struct image *mask, bool invert, float *values)
{
    struct rect whole = { 0, 0, mask->width, mask->height };
    if (image_is_opaque(mask))
        tear_grid_brightness(grid, mask, whole, values);
    else
        tear_grid_alpha(grid, mask, whole, values);
    for (int i = 0; invert && i < tear_grid_count(grid); i++)
        values[i] = 1 - values[i];
}

/* A stroke's width is about twice its area over the length of its outline. */
static float gentleness(const struct tear_grid *grid, const float *hole, float outline)
{
    int count = tear_grid_count(grid), inside = 0;
    for (int i = 0; i < count; i++)
        inside += hole[i] < 0;
    float area = LESSER(inside, count - inside) * grid->step * grid->step;
    return outline > 0 ? CLAMP(2 * area / outline / BROAD_STROKE, LEAST_GENTLENESS, 1) : 1;
}

/* Whether the mask takes more than two cells anywhere to rise from the hole's level to the print's. */
static bool is_soft(const struct tear_grid *grid, const float *values, const float *hole)
{
    int far_from_hole = 0;
    for (int i = 0, count = tear_grid_count(grid); i < count; i++)
        far_from_hole += (values[i] < PRINT_LEVEL) & (hole[i] > grid->step);
    return far_from_hole > 0;
}

/* Returns the share of the wanted roughness that the mask can bear. */
static float trace_mask(struct tear_field *field, const struct tear *tear, const struct image *mask,
                        struct arena *scratch)
{
    int count = tear_grid_count(&field->grid);
    float *values = ARENA_ARRAY(scratch, float, count);
    float *hole = ARENA_ARRAY(scratch, float, count), *print = ARENA_ARRAY(scratch, float, count);
    read_mask(&field->grid, mask, tear->invert, values);
    float outline = tear_contour_distances(&field->grid, values, HOLE_LEVEL, hole);
    bool rim_hides_print = tear->rim >= 2 * field->grid.step && !is_soft(&field->grid, values, hole);
    if (!rim_hides_print)
        tear_contour_distances(&field->grid, values, PRINT_LEVEL, print);
    set_edges(field, hole, rim_hides_print ? hole : print, tear->rim);
    return gentleness(&field->grid, hole, outline);
}

static void trace_shape(struct tear_field *field, const struct tear *tear, const struct tear_layout *layout,
                        struct arena *scratch)
{
    float *hole = ARENA_ARRAY(scratch, float, tear_grid_count(&field->grid));
    tear_shape_distances(tear, layout, &field->grid, hole);
    set_edges(field, hole, hole, tear->rim);
}

static struct tear_grid grid_for(const struct tear *tear, const struct tear_layout *layout)
{
    int pixels = LESSER(layout->picture.width, layout->picture.height);
    int mask_cells = CLAMP((pixels + 1) / MASK_CELL_PIXELS, SHAPE_CELLS, MOST_MASK_CELLS);
    return tear_grid_of(layout, tear->mask.name ? mask_cells : SHAPE_CELLS);
}

struct tear_field tear_field_new(const struct tear *tear, const struct tear_layout *layout,
                                 const struct stage *stage)
{
    struct tear_field field = { .grid = grid_for(tear, layout) };
    field.edges = ARENA_ARRAY(stage->arena, struct tear_edges, tear_grid_count(&field.grid));
    field.alpha = ARENA_ARRAY(stage->arena, float, tear_grid_count(&field.grid));

    struct arena *scratch = arena_new();
    struct raggedness ragged = { tear->roughness, tear->rim, LESSER(2 * tear->roughness, 1), stage->seed };
    if (tear->mask.name)
        ragged.strength *= trace_mask(&field, tear, &stage->pictures[tear->mask.slot], scratch);
    else
        trace_shape(&field, tear, layout, scratch);
    arena_free(scratch);

    roughen_field(&field, ragged);
    field.detail = sqrtf(ragged.strength);
    field.slack = DETAIL_REACH * field.detail + field.grid.step;
    tear_field_reload(&field, stage);
    return field;
}

void tear_field_reload(struct tear_field *field, const struct stage *stage)
{
    tear_grid_alpha(&field->grid, stage->source, stage->picture, field->alpha);
}
