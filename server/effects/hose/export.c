#include "effects/hose/export.h"

#include "curve/mesh.h"
#include "effects/hose/look.h"

/* Automatic detail is that of a picture about this many pixels across. */
enum { EXPORT_PIXELS = 1024 };

enum { MESHES_PER_HOSE = 3 };

static const struct model_material materials[] = {
    [MATERIAL_PLASTIC] = { .roughness = 0.2f }, [MATERIAL_CHROME] = { .metallic = 1, .roughness = 0.08f },
    [MATERIAL_RUBBER] = { .roughness = 0.6f },  [MATERIAL_BRAID] = { .metallic = 1, .roughness = 0.45f },
    [MATERIAL_STRIPES] = { .roughness = 0.2f }, [MATERIAL_NEON] = { .roughness = 0.3f, .emissive = true },
};

static void add_mesh(struct arena *arena, struct model *model, struct mesh_recipe recipe, unsigned parts,
                     struct model_material material, vec3s color)
{
    recipe.parts = parts;
    struct model_mesh mesh = mesh_build(arena, &recipe);
    mesh.material = material;
    mesh.material.color = (struct color){ color.r, color.g, color.b, 1 };
    if (mesh.index_count > 0)
        model->meshes[model->mesh_count++] = mesh;
}

static void add_hose(struct arena *arena, struct model *model, const struct scene *scene,
                     const struct scene_hose *hose, float progress)
{
    struct buffer rings = { 0 };
    for (int i = 0; i < hose->spine.strand_count; i++)
        hose_scene_add_rings(scene, hose, &hose->spine.strands[i], &rings);
    struct mesh_recipe recipe = { .rings = (const struct ring *)rings.data,
                                  .ring_count = (int)(rings.size / sizeof(struct ring)),
                                  .sides = hose->sides,
                                  .girth = 2 * GLM_PIf * hose->radius,
                                  .placement = hose->placement };
    struct look look = hose_look_of(scene, hose, progress);
    struct model_material wall = materials[hose->params->material], metal = materials[MATERIAL_CHROME];
    wall.double_sided = hose->params->ends == ENDS_OPEN;
    add_mesh(arena, model, recipe, 1u << PART_WALL | 1u << PART_SEAL | 1u << PART_CUFF, wall, look.color);
    add_mesh(arena, model, recipe, 1u << PART_SLEEVE, metal, look.sleeve_color);
    add_mesh(arena, model, recipe, 1u << PART_STEEL, metal, STEEL_COLOR);
    buffer_free(&rings);
}

const struct model *hose_model(const void *params, const struct stage *stage, float progress,
                               struct error *error)
{
    (void)error;
    struct scene *scene = ARENA_NEW(stage->arena, struct scene);
    hose_scene_open(scene, params, stage);
    hose_scene_set_detail(scene, scene_size(scene) / EXPORT_PIXELS, true);
    hose_scene_pose(scene, progress);
    struct model *model = ARENA_NEW(stage->arena, struct model);
    model->meshes = ARENA_ARRAY(stage->arena, struct model_mesh, MESHES_PER_HOSE * scene->hose_count);
    for (int i = 0; i < scene->hose_count; i++)
        add_hose(stage->arena, model, scene, &scene->hoses[i], progress);
    return model;
}
