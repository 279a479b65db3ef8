// A photographer's studio that moves with the camera: a pale sweep, a dark room, and three soft boxes.
// Light is the square of an sRGB value, which is near enough. The boxes are laid on after the square root:
// an edge that is smoothed before it is clipped to white comes out jagged.
#include "hose/surface.glsl"

const vec3 KEY_LIGHT = vec3(-0.50, 0.60, 0.625); // as in occlusion.h
const vec3 FILL_LIGHT = vec3(0.92, 0.24, 0.2);
const vec3 RIM_LIGHT = vec3(0.1, 0.97, -0.2);
const vec3 UP = vec3(0.0, 0.93, 0.37);

vec3 reflection(vec3 normal)
{
    return 2.0 * normal.z * normal - vec3(0.0, 0.0, 1.0);
}

float soft_step(float x)
{
    float t = saturate(0.5 + 0.5 * x);
    return t * t * (3.0 - 2.0 * t);
}

// How much of a blurred ray meets a box. `sharpness` is 1 / blur.
float soft_box(vec3 ray, vec3 centre, vec3 upright, vec2 half_size, float sharpness)
{
    vec3 across = normalize(cross(upright, centre));
    vec2 place = vec2(dot(ray, across), dot(ray, normalize(cross(centre, across))));
    vec2 extent = half_size * sharpness;
    vec2 inside = clamp(0.5 + 0.5 * (extent - abs(place) * sharpness), vec2(0.0), min(extent, 1.0));
    float cover = inside.x * inside.y * saturate(4.0 * dot(ray, centre));
    return cover * (0.88 + 0.12 * place.y / half_size.y);
}

float soft_boxes(vec3 ray, float sharpness, vec3 strengths)
{
    return dot(strengths, vec3(soft_box(ray, KEY_LIGHT, UP, vec2(0.5, 0.26), sharpness),
                               soft_box(ray, FILL_LIGHT, UP, vec2(0.15, 0.55), sharpness),
                               soft_box(ray, RIM_LIGHT, vec3(0.0, 0.0, 1.0), vec2(0.7, 0.16), sharpness)));
}

// The brightness of the room without its boxes, as an sRGB value.
float room(vec3 ray, float sharpness)
{
    float height = dot(ray, UP), behind = saturate(-0.25 - 0.9 * ray.z);
    float above = 0.1 + 0.62 * saturate(height) + 0.2 * saturate(-ray.x);
    float below = 0.5 + 0.48 * saturate(-height);
    return mix(mix(above, below, soft_step((-height - 0.08) * sharpness)), 0.9, behind * behind * 1.6);
}

// Paint, plastic or rubber of an sRGB colour. Shadows deepen towards the colour, as light bounces in them.
vec3 shade_solid(vec3 srgb, vec3 normal, float roughness, float gloss)
{
    vec3 albedo = srgb * srgb, ray = reflection(normal);
    float sharpness = 1.0 / (roughness + reflection_blur(normal));
    float ambient = exposure.x * (0.40 + 0.10 * normal.y + 0.2 * saturate(dot(normal, FILL_LIGHT)));
    float key = 0.72 * exposure.y * saturate(0.2 + 0.8 * dot(normal, KEY_LIGHT));
    vec3 light = albedo * (ambient + key + 0.2 * (1.0 - exposure.x) * albedo) * (0.8 + 0.2 * normal.z);
    float grazing = 1.0 - normal.z;
    float sheen = (0.022 + 0.3 * grazing * grazing * grazing) * exposure.z * gloss;
    float seen = room(ray, sharpness);
    vec3 lit = sqrt(min(light, 1.0) * (1.0 - sheen) + sheen * seen * seen);
    float highlight = soft_boxes(ray, sharpness, vec3(0.95, 0.6, 0.42)) * exposure.z * gloss;
    return mix(lit, vec3(1.0), highlight);
}

// Metal. Where it mirrors another tube instead of the room, it is dark.
vec3 shade_metal(vec3 srgb, vec3 normal, float roughness)
{
    const vec3 COOL_SHADOWS = vec3(0.0, 0.012, 0.04);
    vec3 ray = reflection(normal);
    float sharpness = 1.0 / (roughness + reflection_blur(normal));
    float seen = room(ray, sharpness);
    seen *= 1.0 - 0.8 * soft_box(ray, vec3(0.35, -0.83, 0.43), UP, vec2(0.8, 0.11), sharpness);
    seen = mix(0.1 + 0.36 * seen, seen, exposure.z) * (0.62 + 0.42 * exposure.x);
    float highlight = soft_boxes(ray, sharpness, vec3(1.1, 1.0, 0.8)) * (0.15 + 0.85 * exposure.z);
    vec3 lit = srgb * (seen + COOL_SHADOWS * (1.0 - seen));
    return mix(lit, mix(srgb, vec3(1.0), highlight * highlight * 0.7), min(highlight, 1.0));
}

// A tube of lit gas: white-hot along its middle, and its own colour at the edges.
vec3 shade_gas(vec3 srgb, vec3 normal)
{
    float depth = normal.z * normal.z * inversesqrt(max(1.0 - direction.z * direction.z, 0.2));
    float power = max(srgb.r, max(srgb.g, srgb.b));
    return mix(srgb, vec3(1.0), 0.9 * power * power * ramp(0.25, 1.05, depth));
}
