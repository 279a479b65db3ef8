#include "effects/disintegrate/fields.h"

#include "effects/disintegrate/chance.h"

enum { OCTAVES = 6, FIRST_MOTTLE_OCTAVE = 2, MOST_SAMPLES_PER_HEIGHT = 400 };

/* One row of samples in a noise's own coordinates. */
struct line {
    struct xy start, step;
};

/* Row `row`, in picture heights from the picture's corner. */
static struct line line_of_row(const struct fields *fields, const struct site *site, int row)
{
    struct rect picture = site->stage->picture;
    float x = site->visible.x - picture.x + 0.5F;
    float y = site->visible.y - picture.y + 0.5F + (row << fields->grid.shift);
    return (struct line){ { x / site->unit, y / site->unit }, { (1 << fields->grid.shift) / site->unit, 0 } };
}

/* In coordinates along and across the unit vector `axis`, counted in cells of the given sizes. */
static struct line line_turned(struct line line, struct xy axis, float along, float across)
{
    return (struct line){
        { (line.start.x * axis.x + line.start.y * axis.y) / along,
          (line.start.y * axis.x - line.start.x * axis.y) / across },
        { line.step.x * axis.x / along, -line.step.x * axis.y / across },
    };
}

VECTORISED static void sample_noise(struct line line, uint32_t salt, int count, float *restrict out)
{
    for (int i = 0; i < count; i++)
        out[i] = chance_noise(line.start.x + line.step.x * i, line.start.y + line.step.y * i, salt);
}

VECTORISED static void add_scaled(const float *restrict values, float weight, int count, float *restrict sums)
{
    for (int i = 0; i < count; i++)
        sums[i] += weight * values[i];
}

/* Each octave is turned against the last, so that no lattice shows. */
static void bake_octaves(const struct fields *fields, const struct site *site, int row)
{
    const float TURN = 0.64F, MOTTLE_WEIGHT = 0.28F;
    const struct disintegrate *params = site->params;
    float *rags = fields->samples[FIELD_RAGS], *mottle = fields->samples[FIELD_MOTTLE];
    size_t offset = (size_t)row * (size_t)fields->grid.columns;
    float size = params->rag_size, weight = 0.5F;
    for (int octave = 0; octave < OCTAVES && size * site->unit > 2 << fields->grid.shift; octave++) {
        bool for_rags = rags && weight > 0, for_mottle = mottle && octave >= FIRST_MOTTLE_OCTAVE;
        struct xy axis = { cosf(TURN * (octave + 1)), sinf(TURN * (octave + 1)) };
        if (for_rags || for_mottle)
            sample_noise(line_turned(line_of_row(fields, site, row), axis, size, size),
                         chance_salt(site->stage->seed, SALT_OCTAVE + octave), fields->grid.columns,
                         fields->grid.blended);
        if (for_rags)
            add_scaled(fields->grid.blended, weight, fields->grid.columns, rags + offset);
        if (for_mottle)
            add_scaled(fields->grid.blended, MOTTLE_WEIGHT, fields->grid.columns, mottle + offset);
        size /= 2;
        weight *= params->roughness;
    }
}

VECTORISED static void sharpen_ridges(int count, float *noise)
{
    for (int i = 0; i < count; i++) {
        float ridge = 1 - chance_within(fabsf(noise[i]));
        noise[i] = ridge * ridge * ridge * ridge;
    }
}

static void bake_strands(const struct fields *fields, const struct site *site, int row)
{
    const float WIDTH_PER_EDDY = 0.1F, LENGTH_PER_WIDTH = 2.5F;
    float width = WIDTH_PER_EDDY * site->params->eddy_size;
    float length = width * LENGTH_PER_WIDTH * site->params->wisp_length;
    float *out = fields->samples[FIELD_STRANDS] + (size_t)row * (size_t)fields->grid.columns;
    sample_noise(line_turned(line_of_row(fields, site, row), site->downwind, length, width),
                 chance_salt(site->stage->seed, SALT_STRAND), fields->grid.columns, out);
    sharpen_ridges(fields->grid.columns, out);
}

struct fields fields_bake(struct arena *arena, const struct site *site)
{
    const float FINEST_UNIT = 160; /* up to this height, every pixel has its own sample */
    const struct disintegrate *params = site->params;
    int shift = site->unit > FINEST_UNIT;
    while (site->unit > MOST_SAMPLES_PER_HEIGHT << shift)
        shift++;
    struct fields fields = { .grid = grid_new(arena, site, shift) };
    const bool used[FIELD_COUNT] = { params->raggedness > 0,
                                     params->flicker > 0 && params->edge_colors.count > 0,
                                     params->wisps > 0 };
    for (int field = 0; field < FIELD_COUNT; field++)
        if (used[field])
            fields.samples[field] = ARENA_ARRAY(arena, float, fields.grid.columns *fields.grid.rows);
    for (int row = 0; row < fields.grid.rows; row++) {
        if (used[FIELD_RAGS] || used[FIELD_MOTTLE])
            bake_octaves(&fields, site, row);
        if (used[FIELD_STRANDS])
            bake_strands(&fields, site, row);
    }
    return fields;
}

const float *fields_read_row(const struct fields *fields, enum field field, int y, float *out)
{
    if (!fields->samples[field])
        return NULL;
    const struct grid *grid = &fields->grid;
    const float *above = fields->samples[field] + (size_t)(y >> grid->shift) * (size_t)grid->columns;
    grid_read_row(grid, above, above + grid->columns, y, out);
    return out;
}
