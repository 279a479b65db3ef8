#include "effects/disintegrate/pieces.h"

#include "effects/disintegrate/flight.h"
#include "effects/disintegrate/life.h"

#include <stdlib.h>

enum { BATCH = 1024 /* pieces in one draw */ };

/* Each vertex repeats its piece, because llvmpipe runs its whole pipeline once for every instance. */
struct vertex {
    struct piece piece;
    uint32_t color; /* of one that is not textured */
};

static float crack_share_of(const struct scene *scene, enum ramp_row ramp)
{
    return ramp == RAMP_FLAKES ? 1 : scene->schedule.crack_share;
}

static bool shows(const struct piece *piece, float crack_share, float progress)
{
    return (progress > piece->release * crack_share) & (progress - piece->release < piece->life);
}

/* Gives each its life, and returns how many are left. */
static int keep_living(const struct scene *scene, enum ramp_row ramp, struct piece *all, int count)
{
    struct life life = life_for(scene->site.params);
    float only = scene->site.stage->only_progress;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        all[kept] = all[i];
        all[kept].life = life_of(life, all[i].lot, all[i].release, 1);
        kept += isnan(only) || shows(&all[kept], crack_share_of(scene, ramp), only);
    }
    return kept;
}

/* Those that left first are drawn on top. Ties go by lot, so that the result does not depend on the sort. */
static int later_first(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    if (a->release != b->release)
        return a->release > b->release ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static bool needs_texture(const struct site *site, enum ramp_row ramp)
{
    const float PLAIN_FLAKE = 0.02F /* picture heights */, PLAIN_SQUARE = 2.5F /* pixels */;
    if (site->params->shape == SHAPE_SHARD)
        return true;
    if (ramp == RAMP_FLAKES)
        return cut_flake_size(site->params) > PLAIN_FLAKE;
    return site->params->shape == SHAPE_BAR || fmaxf(site->grain_size.x, site->grain_size.y) > PLAIN_SQUARE;
}

static const void *byte_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL takes offsets as pointers */
}

static void describe_vertices(void)
{
    enum { CORNER, SIDES, TIMES, LOT, COLOR, ATTRIBUTE_COUNT, SIZE = sizeof(struct vertex) };
    glVertexAttribPointer(CORNER, 2, GL_FLOAT, GL_FALSE, SIZE, byte_offset(offsetof(struct piece, corner)));
    glVertexAttribPointer(SIDES, 4, GL_FLOAT, GL_FALSE, SIZE, byte_offset(offsetof(struct piece, a)));
    glVertexAttribPointer(TIMES, 2, GL_FLOAT, GL_FALSE, SIZE, byte_offset(offsetof(struct piece, release)));
    glVertexAttribIPointer(LOT, 1, GL_UNSIGNED_INT, SIZE, byte_offset(offsetof(struct piece, lot)));
    glVertexAttribIPointer(COLOR, 1, GL_UNSIGNED_INT, SIZE, byte_offset(offsetof(struct vertex, color)));
    for (GLuint attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        glEnableVertexAttribArray(attribute);
}

static void index_quads(struct arena *arena)
{
    static const uint16_t corners[] = { 0, 1, 2, 2, 1, 3 };
    uint16_t indices[BATCH][COUNT_OF(corners)];
    for (int i = 0; i < BATCH; i++)
        for (int j = 0; j < COUNT_OF(corners); j++)
            indices[i][j] = (uint16_t)(4 * i + corners[j]);
    gl_buffer_new(arena, GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
}

struct pieces pieces_new(const struct scene *scene, struct buffer *list, enum ramp_row ramp)
{
    struct arena *arena = scene->site.stage->arena;
    struct piece *all = (struct piece *)list->data;
    struct pieces pieces = { ramp, keep_living(scene, ramp, all, (int)(list->size / sizeof *all)),
                             .all = all };
    if (pieces.count == 0)
        return pieces;
    if (ramp != RAMP_FLAKES) /* which lie too far apart for their order to show */
        qsort(all, (size_t)pieces.count, sizeof *all, later_first);
    pieces.textured = needs_texture(&scene->site, ramp);
    /* Round a small piece, a second triangle would cost more than the spare pixels of one. */
    pieces.corners =
        pieces.textured && ramp != RAMP_FLAKES && scene->site.params->shape != SHAPE_SHARD ? 4 : 3;
    pieces.vertex_array = gl_vertex_array_new(arena);
    pieces.vertices =
        gl_buffer_new(arena, GL_ARRAY_BUFFER, sizeof(struct vertex) * BATCH * (size_t)pieces.corners, NULL);
    describe_vertices();
    if (pieces.corners == 4)
        index_quads(arena);
    return pieces;
}

static void set_quantity(const char *name, struct span degrees)
{
    struct xy quantity = flight_quantity(degrees, RADIANS_PER_DEGREE);
    gl_set_vec2(name, quantity.x, quantity.y);
}

static void set_uniforms(const struct pieces *pieces, const struct scene *scene, float progress)
{
    const float RIM_WIDTH = 0.0016F, FULL_CRACK_UNIT = 512;
    const struct site *site = &scene->site;
    struct rect area = site->visible;
    bool flakes = pieces->ramp == RAMP_FLAKES, shards = site->params->shape == SHAPE_SHARD;
    flight_bind(scene, pieces->ramp, progress);
    set_quantity("spin", site->params->spin);
    set_quantity("tumble", site->params->tumble);
    gl_set_int("vertex_count", pieces->corners);
    gl_set_int("triangular", shards);
    gl_set_int("rounded", flakes && !shards && !site->pixel_art);
    gl_set_float("extra", flakes);
    gl_set_float("crack_share", crack_share_of(scene, pieces->ramp));
    gl_set_float("edge_width", scene_edge_width(scene, progress));
    /* Two smoothed edges let through a sixth of a pixel between them, less by the cube as they overlap. */
    gl_set_float("resting_swell",
                 shards && !flakes ? (1 - cbrtf(fminf(site->unit / FULL_CRACK_UNIT, 1))) / 2 : 0);
    gl_set_float("rim_width", RIM_WIDTH * site->unit);
    gl_set_vec4("visible_bounds", area.x, area.y, area.x + area.width, area.y + area.height);
}

/* Lists the vertices of those that show, from piece `*next` on. Returns the number of pieces. */
static int list_batch(const struct pieces *pieces, const struct scene *scene, float progress, int *next,
                      struct vertex *vertices)
{
    float crack_share = crack_share_of(scene, pieces->ramp);
    int count = 0;
    for (; *next < pieces->count && count < BATCH; ++*next) {
        const struct piece *piece = &pieces->all[*next];
        if (!shows(piece, crack_share, progress))
            continue;
        struct vertex vertex = { *piece, pieces->textured ? 0 : cut_color(&scene->site, piece) };
        for (int i = 0; i < pieces->corners; i++)
            *vertices++ = vertex;
        count++;
    }
    return count;
}

static void draw_batch(const struct pieces *pieces, const struct scene *scene, float progress, int *next)
{
    /* A mapping that fails has raised a GL error, which fails the render. */
    struct vertex *vertices =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)sizeof *vertices * BATCH * pieces->corners,
                         GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!vertices) {
        *next = pieces->count;
        return;
    }
    int count = list_batch(pieces, scene, progress, next, vertices);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    if (pieces->corners == 4 && count > 0)
        glDrawRangeElements(GL_TRIANGLES, 0, 4 * (GLuint)count - 1, 6 * count, GL_UNSIGNED_SHORT, NULL);
    else
        glDrawArrays(GL_TRIANGLES, 0, 3 * count);
}

void pieces_draw(const struct pieces *pieces, const struct scene *scene, const struct gl_texture *source,
                 float progress)
{
    if (pieces->count == 0)
        return;
    gl_use_program(scene->site.stage->gl, "disintegrate/piece.vert",
                   pieces->textured ? "disintegrate/piece.frag" : "disintegrate/chip.frag");
    set_uniforms(pieces, scene, progress);
    if (pieces->textured)
        gl_texture_bind(source, 0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(pieces->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, pieces->vertices);
    for (int next = 0; next < pieces->count;)
        draw_batch(pieces, scene, progress, &next);
}
