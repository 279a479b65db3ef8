#include "effects/hose/look.h"

#include <math.h>

static const vec3s DEFAULT_SLEEVE = { { 0.08f, 0.36f, 0.92f } };

/* In `flow`: tube radii from one wave of colour to the next, and how many repeats pass in the animation. */
static const float WAVE_RADII = 30, NEON_WAVE_RADII = 90, WAVES_PASSED = 2;

static const struct pattern {
    float length; /* tube radii */
    float repeats_passed;
} patterns[] = {
    [MATERIAL_PLASTIC] = { 1, 0 },  [MATERIAL_CHROME] = { 1, 0 },     [MATERIAL_RUBBER] = { RIB_LENGTH, 8 },
    [MATERIAL_BRAID] = { 2.6f, 2 }, [MATERIAL_STRIPES] = { 3.7f, 3 }, [MATERIAL_NEON] = { 1, 0 },
};

static vec3s vector_of_color(struct color color)
{
    return (vec3s){ { color.r, color.g, color.b } };
}

/* A shade that stands out from `color`, for a flow that was given no second colour. */
static vec3s contrasting(vec3s color, enum material material)
{
    const float dark = 0.35f;
    if (material == MATERIAL_NEON)
        return glms_vec3_scale(color, 0.3f);
    if (glms_vec3_max(color) < dark)
        return glms_vec3_lerp(color, GLMS_VEC3_ONE, 0.4f);
    return glms_vec3_scale(glms_vec3_mul(color, glms_vec3_mul(color, color)),
                           material == MATERIAL_CHROME ? 0.5f : 0.8f);
}

struct look hose_look_of(const struct scene *scene, const struct scene_hose *hose, float progress)
{
    const struct hose *params = hose->params;
    bool flows = scene->params->motion == MOTION_FLOW, has_second = !isnan(params->second_color.r);
    vec3s color = vector_of_color(params->color);
    struct look look = { color, color, has_second ? vector_of_color(params->second_color) : DEFAULT_SLEEVE,
                         .waves = hose->spine.strand_count == 1 && hose->spine.strands[0].closed ? 1 : 0.5f };
    if (has_second && (params->material == MATERIAL_STRIPES || params->ends != ENDS_FITTING))
        look.second_color = look.sleeve_color;
    else if (flows && patterns[params->material].repeats_passed == 0)
        look.second_color = contrasting(color, params->material);
    if (flows) {
        float wave = hose->thickest * (params->material == MATERIAL_NEON ? NEON_WAVE_RADII : WAVE_RADII);
        look.waves = fmaxf(roundf(hose->longest / wave), 1);
        look.wave_phase = fmodf(WAVES_PASSED * progress, 1);
        look.travel = fmodf(fmaxf(patterns[params->material].repeats_passed, 1) * progress, 1);
    }
    return look;
}

vec3s hose_look_color_at(const struct look *look, float share)
{
    if (glms_vec3_eqv(look->color, look->second_color))
        return look->color;
    float blend = (1 - cosf(2 * GLM_PIf * (share * look->waves - look->wave_phase))) / 2;
    vec3s mixed = glms_vec3_lerp(look->color, look->second_color, blend);
    float brightness = glm_lerp(glms_vec3_max(look->color), glms_vec3_max(look->second_color), blend);
    return glms_vec3_scale(mixed, brightness / fmaxf(glms_vec3_max(mixed), FLT_MIN));
}

float hose_look_pattern_length(const struct hose *hose, const struct image *texture)
{
    if (look_is_textured(hose, texture))
        return 2 * GLM_PIf / hose->texture_wraps * texture->width / texture->height;
    return patterns[hose->material].length;
}
