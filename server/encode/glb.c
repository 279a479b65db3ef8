#include "encode/glb.h"

#include "base/buffer.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is little-endian, and is written from memory");

enum { GLB_MAGIC = 0x46546C67, GLB_VERSION = 2, CHUNK_JSON = 0x4E4F534A, CHUNK_BINARY = 0x004E4942 };
enum { FILE_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, CHUNK_ALIGNMENT = 4 };
enum { TYPE_UINT32 = 5125, TYPE_FLOAT = 5126, TARGET_VERTICES = 34962, TARGET_INDICES = 34963 };

/* Each mesh has one node and one material, and these in this order. */
enum { VIEW_VERTICES, VIEW_INDICES, VIEWS_PER_MESH };
enum { ACCESS_POSITION, ACCESS_NORMAL, ACCESS_UV, ACCESS_INDEX, ACCESSORS_PER_MESH };

static size_t vertex_bytes(const struct model_mesh *mesh)
{
    return sizeof *mesh->vertices * (size_t)mesh->vertex_count;
}

static size_t index_bytes(const struct model_mesh *mesh)
{
    return sizeof *mesh->indices * (size_t)mesh->index_count;
}

/* Where mesh `index` starts in the binary chunk; past the last mesh, the chunk's size. */
static size_t mesh_offset(const struct model *model, int index)
{
    size_t offset = 0;
    for (int i = 0; i < index; i++)
        offset += vertex_bytes(&model->meshes[i]) + index_bytes(&model->meshes[i]);
    return offset;
}

static double linear_light(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static void print_node(struct buffer *json, const struct model *model, int index)
{
    (void)model;
    buffer_printf(json, "{\"mesh\":%d}", index);
}

static void print_mesh(struct buffer *json, const struct model *model, int index)
{
    (void)model;
    int first = index * ACCESSORS_PER_MESH;
    buffer_printf(json,
                  "{\"primitives\":[{\"attributes\":{\"POSITION\":%d,\"NORMAL\":%d,\"TEXCOORD_0\":%d},"
                  "\"indices\":%d,\"material\":%d}]}",
                  first + ACCESS_POSITION, first + ACCESS_NORMAL, first + ACCESS_UV, first + ACCESS_INDEX,
                  index);
}

static void print_material(struct buffer *json, const struct model *model, int index)
{
    const struct model_material *material = &model->meshes[index].material;
    const struct color *color = &material->color;
    char rgb[64];
    snprintf(rgb, sizeof rgb, "%.5f,%.5f,%.5f", linear_light(color->r), linear_light(color->g),
             linear_light(color->b));
    buffer_printf(json,
                  "{\"pbrMetallicRoughness\":{\"baseColorFactor\":[%s,1],\"metallicFactor\":%.3f,"
                  "\"roughnessFactor\":%.3f},\"emissiveFactor\":[%s],\"doubleSided\":%s}",
                  rgb, material->metallic, material->roughness, material->emissive ? rgb : "0,0,0",
                  material->double_sided ? "true" : "false");
}

static void print_views(struct buffer *json, const struct model *model, int index)
{
    const struct model_mesh *mesh = &model->meshes[index];
    size_t offset = mesh_offset(model, index);
    buffer_printf(json,
                  "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%zu,\"target\":%d},",
                  offset, vertex_bytes(mesh), sizeof *mesh->vertices, TARGET_VERTICES);
    buffer_printf(json, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":%d}",
                  offset + vertex_bytes(mesh), index_bytes(mesh), TARGET_INDICES);
}

/* Seventeen digits, because a reader that parses doubles must find the very floats of the vertices. */
static void print_bounds(struct buffer *json, const struct model_mesh *mesh)
{
    float low[3] = { INFINITY, INFINITY, INFINITY }, high[3] = { -INFINITY, -INFINITY, -INFINITY };
    for (int i = 0; i < mesh->vertex_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = LESSER(low[axis], mesh->vertices[i].position[axis]);
            high[axis] = GREATER(high[axis], mesh->vertices[i].position[axis]);
        }
    }
    buffer_printf(json, ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", low[0], low[1], low[2],
                  high[0], high[1], high[2]);
}

static void open_accessor(struct buffer *json, int view, size_t offset, int type, int count,
                          const char *shape)
{
    buffer_printf(json,
                  "{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%d,\"type\":\"%s\"",
                  view, offset, type, count, shape);
}

static void print_accessors(struct buffer *json, const struct model *model, int index)
{
    const struct model_mesh *mesh = &model->meshes[index];
    int view = index * VIEWS_PER_MESH + VIEW_VERTICES, count = mesh->vertex_count;
    open_accessor(json, view, offsetof(struct model_vertex, position), TYPE_FLOAT, count, "VEC3");
    print_bounds(json, mesh);
    buffer_printf(json, "},");
    open_accessor(json, view, offsetof(struct model_vertex, normal), TYPE_FLOAT, count, "VEC3");
    buffer_printf(json, "},");
    open_accessor(json, view, offsetof(struct model_vertex, uv), TYPE_FLOAT, count, "VEC2");
    buffer_printf(json, "},");
    open_accessor(json, index * VIEWS_PER_MESH + VIEW_INDICES, 0, TYPE_UINT32, mesh->index_count, "SCALAR");
    buffer_printf(json, "}");
}

static const struct section {
    const char *name;
    void (*print)(struct buffer *json, const struct model *model, int index);
} sections[] = {
    { "nodes", print_node },        { "meshes", print_mesh },         { "materials", print_material },
    { "bufferViews", print_views }, { "accessors", print_accessors },
};

static void print_contents(struct buffer *json, const struct model *model)
{
    buffer_printf(json, "\"scenes\":[{\"nodes\":[");
    for (int i = 0; i < model->mesh_count; i++)
        buffer_printf(json, "%s%d", i ? "," : "", i);
    buffer_printf(json, "]}],\"buffers\":[{\"byteLength\":%zu}]", mesh_offset(model, model->mesh_count));
    for (const struct section *section = sections; section < sections + COUNT_OF(sections); section++) {
        buffer_printf(json, ",\"%s\":[", section->name);
        for (int i = 0; i < model->mesh_count; i++) {
            buffer_printf(json, "%s", i ? "," : "");
            section->print(json, model, i);
        }
        buffer_printf(json, "]");
    }
}

static void print_document(struct buffer *json, const struct model *model)
{
    buffer_printf(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"fxd\"},\"scene\":0,");
    if (model->mesh_count > 0)
        print_contents(json, model);
    else /* glTF forbids empty arrays */
        buffer_printf(json, "\"scenes\":[{}]");
    buffer_printf(json, "}");
    while (json->size % CHUNK_ALIGNMENT)
        buffer_printf(json, " ");
}

static void write_binary(const struct model *model, size_t size, FILE *out)
{
    fwrite((uint32_t[]){ size, CHUNK_BINARY }, CHUNK_HEADER_SIZE, 1, out);
    for (const struct model_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        fwrite(mesh->vertices, vertex_bytes(mesh), 1, out);
        fwrite(mesh->indices, index_bytes(mesh), 1, out);
    }
}

bool glb_write(const struct model *model, FILE *out, struct error *error)
{
    struct buffer json = { 0 };
    print_document(&json, model);
    size_t binary = mesh_offset(model, model->mesh_count);
    size_t total =
        FILE_HEADER_SIZE + CHUNK_HEADER_SIZE + json.size + (binary ? CHUNK_HEADER_SIZE + binary : 0);
    if (total > UINT32_MAX) {
        buffer_free(&json);
        return error_set(error, ERROR_OVER_LIMIT, "The mesh takes %zu bytes, and a GLB holds 4 GiB.", total);
    }
    fwrite((uint32_t[]){ GLB_MAGIC, GLB_VERSION, total }, FILE_HEADER_SIZE, 1, out);
    fwrite((uint32_t[]){ json.size, CHUNK_JSON }, CHUNK_HEADER_SIZE, 1, out);
    fwrite(json.data, json.size, 1, out);
    if (binary)
        write_binary(model, binary, out);
    buffer_free(&json);
    return true;
}
