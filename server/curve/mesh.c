#include "curve/mesh.h"

#include <math.h>

static struct model_vertex ring_vertex(const struct mesh_recipe *recipe, const struct ring *ring, int column)
{
    float angle = 2 * GLM_PIf * (column % recipe->sides) / recipe->sides;
    float cosine = ring->radius > 0 ? cosf(angle) : 0, sine = ring->radius > 0 ? sinf(angle) : 0;
    vec3s radial = ring_radial(&ring->at, cosine, sine);
    vec3s position = vector_advance(ring->at.position, radial, ring->radius);
    vec3s normal = vector_advance(glms_vec3_scale(radial, ring->outward), ring->at.tangent, ring->forward);
    position = glms_mat4_mulv3(recipe->placement, position, 1);
    normal = glms_vec3_normalize(glms_mat4_mulv3(recipe->placement, normal, 0));
    bool on_disc = ring->part == PART_SEAL;
    return (struct model_vertex){
        { position.x, position.y, position.z },
        { normal.x, normal.y, normal.z },
        { on_disc ? (1 + cosine) / 2 : (float)column / recipe->sides,
          on_disc ? (1 + sine) / 2 : ring->along / recipe->girth },
    };
}

static void add_triangle(struct model_mesh *mesh, int a, int b, int c)
{
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

/* Joins the ring whose vertices start at `before` to the one that starts at `after`, the last so far. */
static void add_band(struct model_mesh *mesh, int sides, int before, int after)
{
    bool from_pole = after - before == 1, to_pole = mesh->vertex_count - after == 1;
    for (int i = 0; i < sides; i++) {
        if (!from_pole)
            add_triangle(mesh, before + i, before + i + 1, to_pole ? after : after + i + 1);
        if (!to_pole)
            add_triangle(mesh, from_pole ? before : before + i, after + i + 1, after + i);
    }
}

struct model_mesh mesh_build(struct arena *arena, const struct mesh_recipe *recipe)
{
    size_t ring_count = (size_t)recipe->ring_count, sides = (size_t)recipe->sides;
    struct model_mesh mesh = { .vertices = ARENA_ARRAY(arena, struct model_vertex, ring_count * (sides + 1)),
                               .indices = ARENA_ARRAY(arena, uint32_t, ring_count * sides * 6) };
    int before = 0;
    for (size_t i = 0; i < ring_count; i++) {
        const struct ring *ring = &recipe->rings[i];
        if (!(recipe->parts & 1u << ring->part))
            continue;
        int first = mesh.vertex_count;
        for (int column = 0; column <= (ring->radius > 0 ? recipe->sides : 0); column++)
            mesh.vertices[mesh.vertex_count++] = ring_vertex(recipe, ring, column);
        if (ring->joint == JOINT_SMOOTH)
            add_band(&mesh, recipe->sides, before, first);
        before = first;
    }
    return mesh;
}
