#include "effects/hose/batches.h"

#include <math.h>
#include <string.h>

enum { QUAD_INDICES = 6 };

/* In pixels. */
struct bounds {
    vec2s low, high;
};

#define NO_BOUNDS ((struct bounds){ { { INFINITY, INFINITY } }, { { -INFINITY, -INFINITY } } })

static size_t quad_count(const struct skin *skin)
{
    return skin->quads->size / sizeof(struct quad);
}

static const struct quad *quad_at(const struct skin *skin, size_t index)
{
    return (const struct quad *)skin->quads->data + index;
}

static inline struct bounds widened(struct bounds bounds, const struct skin *skin, size_t index)
{
    for (int i = 0; i < 4; i++) {
        vec2s pixel = skin_vertex_at(skin, quad_at(skin, index)->corners[i])->pixel;
        bounds = (struct bounds){ glms_vec2_minv(pixel, bounds.low), glms_vec2_maxv(pixel, bounds.high) };
    }
    return bounds;
}

static bool is_alike(const struct skin *one, const struct skin *other, size_t index)
{
    const struct quad *quad = quad_at(one, index);
    bool alike = memcmp(quad, quad_at(other, index), sizeof *quad) == 0;
    for (int i = 0; alike && i < 4; i++)
        alike =
            memcmp((const void *)skin_vertex_at(one, quad->corners[i]),
                   (const void *)skin_vertex_at(other, quad->corners[i]), sizeof(struct skin_vertex)) == 0;
    return alike;
}

struct rect hose_changed_area(const struct skin *before, const struct skin *after, bool recoloured,
                              struct rect canvas)
{
    struct bounds bounds = NO_BOUNDS;
    for (size_t i = 0; i < GREATER(quad_count(before), quad_count(after)); i++) {
        bool was = i < quad_count(before), is = i < quad_count(after);
        if (was && is && !recoloured && is_alike(before, after, i))
            continue;
        bounds = was ? widened(bounds, before, i) : bounds;
        bounds = is ? widened(bounds, after, i) : bounds;
    }
    int left = (int)CLAMP(bounds.low.x, 0, canvas.width),
        right = (int)CLAMP(bounds.high.x + 1, 0, canvas.width);
    int top = (int)CLAMP(bounds.low.y, 0, canvas.height),
        bottom = (int)CLAMP(bounds.high.y + 1, 0, canvas.height);
    return left < right && top < bottom ? (struct rect){ left, top, right - left, bottom - top }
                                        : (struct rect){ 0 };
}

static bool touches(const struct skin *skin, size_t index, struct rect area)
{
    struct bounds bounds = widened(NO_BOUNDS, skin, index);
    return bounds.high.x > area.x && bounds.low.x < area.x + area.width && bounds.high.y > area.y &&
           bounds.low.y < area.y + area.height;
}

/* The first of the layers of a batch, in a count of them all. */
static int first_layer(int hose, enum piece piece, enum finish finish)
{
    return ((hose * PIECE_COUNT + (int)piece) * FINISH_COUNT + (int)finish) * FIN_LAYERS;
}

static int layer_of(const struct quad *quad)
{
    return first_layer(quad->hose, quad->piece, quad->finish) + quad->layer;
}

static void set_ranges(struct batches *batches, int hose_count, const uint32_t *starts)
{
    for (int hose = 0; hose < hose_count; hose++) {
        for (enum piece piece = 0; piece < PIECE_COUNT; piece++) {
            for (enum finish finish = 0; finish < FINISH_COUNT; finish++) {
                const uint32_t *start = starts + first_layer(hose, piece, finish);
                batches->ranges[hose][piece][finish] = (struct batch){ *start, start[FIN_LAYERS] - *start };
            }
        }
    }
}

/* A counting sort by batch and layer, which keeps the order within each. */
void hose_batches_list(struct batches *batches, const struct skin *skin, int hose_count, struct rect area)
{
    struct arena *scratch = arena_new();
    int layer_count = first_layer(hose_count, 0, 0);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, layer_count + 1);
    bool *is_drawn = ARENA_ARRAY(scratch, bool, quad_count(skin));
    for (size_t i = 0; i < quad_count(skin); i++) {
        is_drawn[i] = touches(skin, i, area);
        starts[layer_of(quad_at(skin, i)) + 1] += is_drawn[i] ? QUAD_INDICES : 0;
    }
    for (int layer = 0; layer < layer_count; layer++)
        starts[layer + 1] += starts[layer];
    set_ranges(batches, hose_count, starts);
    batches->indices->size = 0;
    uint8_t *indices = buffer_reserve(batches->indices, starts[layer_count] * sizeof(uint32_t));
    batches->indices->size = starts[layer_count] * sizeof(uint32_t);
    for (size_t i = 0; i < quad_count(skin); i++) {
        if (!is_drawn[i])
            continue;
        const uint32_t *corner = quad_at(skin, i)->corners;
        const uint32_t triangles[QUAD_INDICES] = { corner[0], corner[1], corner[2],
                                                   corner[0], corner[2], corner[3] };
        uint32_t *start = &starts[layer_of(quad_at(skin, i))];
        memcpy(indices + *start * sizeof(uint32_t), triangles, sizeof triangles);
        *start += QUAD_INDICES;
    }
    arena_free(scratch);
}
