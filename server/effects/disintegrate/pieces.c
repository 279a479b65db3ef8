#include "effects/disintegrate/pieces.h"

#include "effects/disintegrate/flight.h"

#include <math.h>
#include <stdlib.h>

/* The corners of one triangle or two: see vertex_weights in piece.vert. */
struct cover {
    int vertices, indices;
};

/* A flake is so small that a second triangle would cost more than the spare pixels of one round it. */
static struct cover cover_of(const struct scene *scene, enum ramp_row ramp)
{
    bool one_triangle = ramp == RAMP_FLAKES || scene->site.params->shape == SHAPE_SHARD;
    return one_triangle ? (struct cover){ 3, 3 } : (struct cover){ 4, 6 };
}

static float crack_share_of(const struct scene *scene, enum ramp_row ramp)
{
    return ramp == RAMP_FLAKES ? 1 : scene->schedule.crack_share;
}

/* The release times of the pieces that can show, from `least` up to `most`. */
static struct span showing_at(const struct scene *scene, enum ramp_row ramp, float progress)
{
    return (struct span){ progress - flight_longest_life(scene->site.params),
                          progress / crack_share_of(scene, ramp) };
}

/* Returns how many are left. */
static int keep_showing(struct piece *all, int count, struct span showing)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (all[i].release >= showing.least && all[i].release < showing.most)
            all[kept++] = all[i];
    return kept;
}

/* Ties go by lot, so that the result does not depend on the sort. */
static int later_first(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    if (a->release != b->release)
        return a->release > b->release ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static const void *byte_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): GL takes offsets as pointers */
}

static void describe_vertices(void)
{
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(struct piece),
                          byte_offset(offsetof(struct piece, corner)));
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(struct piece),
                          byte_offset(offsetof(struct piece, a)));
    glVertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(struct piece),
                           byte_offset(offsetof(struct piece, lot)));
    for (GLuint attribute = 0; attribute < 3; attribute++)
        glEnableVertexAttribArray(attribute);
}

/* Each vertex repeats its piece, because llvmpipe runs its whole pipeline once for every instance. */
static GLuint vertex_array_new(struct arena *arena, const struct piece *sorted, int count, struct cover cover)
{
    static const uint32_t corners[] = { 0, 1, 2, 2, 1, 3 };
    struct arena *scratch = arena_new();
    struct piece *vertices = ARENA_ARRAY(scratch, struct piece, count * cover.vertices);
    uint32_t *indices = ARENA_ARRAY(scratch, uint32_t, count * cover.indices);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < cover.vertices; j++)
            vertices[i * cover.vertices + j] = sorted[i];
        for (int j = 0; j < cover.indices; j++)
            indices[i * cover.indices + j] = (uint32_t)i * cover.vertices + corners[j];
    }
    GLuint array = gl_vertex_array_new(arena);
    gl_buffer_new(arena, GL_ARRAY_BUFFER, sizeof *vertices * cover.vertices * (size_t)count, vertices);
    gl_buffer_new(arena, GL_ELEMENT_ARRAY_BUFFER, sizeof *indices * cover.indices * (size_t)count, indices);
    describe_vertices();
    arena_free(scratch);
    return array;
}

struct pieces pieces_new(const struct scene *scene, const struct buffer *list, enum ramp_row ramp)
{
    const struct stage *stage = scene->site.stage;
    struct piece *all = (struct piece *)list->data;
    struct pieces pieces = { .ramp = ramp, .count = (int)(list->size / sizeof *all) };
    if (!isnan(stage->only_progress))
        pieces.count = keep_showing(all, pieces.count, showing_at(scene, ramp, stage->only_progress));
    if (pieces.count == 0)
        return pieces;
    qsort(all, (size_t)pieces.count, sizeof *all, later_first);
    pieces.releases = ARENA_ARRAY(stage->arena, float, pieces.count);
    for (int i = 0; i < pieces.count; i++)
        pieces.releases[i] = all[i].release;
    pieces.vertex_array = vertex_array_new(stage->arena, all, pieces.count, cover_of(scene, ramp));
    return pieces;
}

static int count_released_from(const struct pieces *pieces, float time)
{
    int count = 0;
    for (int i = 0; i < pieces->count; i++)
        count += pieces->releases[i] >= time;
    return count;
}

static void set_piece_uniforms(const struct scene *scene, enum ramp_row ramp)
{
    const float RIM_WIDTH = 0.0016F, FULL_CRACK_UNIT = 512;
    struct rect area = scene->site.visible;
    bool flakes = ramp == RAMP_FLAKES, shards = scene->site.params->shape == SHAPE_SHARD;
    gl_set_int("vertex_count", cover_of(scene, ramp).vertices);
    gl_set_int("triangular", shards);
    gl_set_int("rounded", flakes && !shards && !scene->site.pixel_art);
    gl_set_float("overhang", shards);
    gl_set_float("extra", flakes);
    gl_set_float("crack_share", crack_share_of(scene, ramp));
    /* Two smoothed edges let through a sixth of a pixel between them, less by the cube as they overlap. */
    gl_set_float("resting_swell",
                 shards && !flakes ? (1 - cbrtf(fminf(scene->site.unit / FULL_CRACK_UNIT, 1))) / 2 : 0);
    gl_set_float("rim_width", RIM_WIDTH * scene->site.unit);
    gl_set_vec4("visible_bounds", area.x, area.y, area.x + area.width, area.y + area.height);
}

void pieces_draw(const struct pieces *pieces, const struct scene *scene, float progress)
{
    struct cover cover = cover_of(scene, pieces->ramp);
    struct span showing = showing_at(scene, pieces->ramp, progress);
    int first = count_released_from(pieces, showing.most), end = count_released_from(pieces, showing.least);
    if (first >= end)
        return;
    gl_use_program(scene->site.stage->gl, "disintegrate/piece.vert", "disintegrate/piece.frag");
    flight_set_uniforms(scene, pieces->ramp, progress);
    set_piece_uniforms(scene, pieces->ramp);
    scene_blend_over();
    glBindVertexArray(pieces->vertex_array);
    glDrawRangeElements(GL_TRIANGLES, (GLuint)first * cover.vertices, (GLuint)end * cover.vertices - 1,
                        (end - first) * cover.indices, GL_UNSIGNED_INT,
                        byte_offset(sizeof(uint32_t) * cover.indices * (size_t)first));
}
