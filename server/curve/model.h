/* Triangle meshes with materials, ready for export. Axes are right-handed with y up. */
#pragma once

#include "param/schema.h"

#include <stdint.h>

struct model_vertex {
    float position[3];
    float normal[3]; /* of unit length */
    float uv[2];
};

struct model_material {
    struct color color;        /* its alpha is ignored */
    float metallic, roughness; /* 0 to 1, as in glTF */
    bool emissive;
    bool double_sided;
};

/* At least one triangle. Triangles run anticlockwise, seen from outside. */
struct model_mesh {
    struct model_vertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
    struct model_material material;
};

struct model {
    struct model_mesh *meshes;
    int mesh_count; /* may be 0 */
};
