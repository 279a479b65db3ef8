// A photographer's studio that moves with the camera: a pale sweep, a dark room, and three soft boxes.
// Light is the square of an sRGB value, which is near enough. The boxes are laid on after the square root:
// an edge that is smoothed before it is clipped to white comes out jagged.
#include "hose/surface.glsl"

const vec3 KEY_LIGHT = vec3(-0.50, 0.60, 0.625); // as in girdle.c
const vec3 FILL_LIGHT = vec3(0.92, 0.24, 0.2);
const vec3 RIM_LIGHT = vec3(0.1, 0.97, -0.2);
const vec3 FRONT_LIGHT = vec3(0.0, 0.7, 0.714); // only metal shows it
const vec3 UP = vec3(0.0, 0.93, 0.37), TO_EYE = vec3(0.0, 0.0, 1.0);

vec3 reflection(vec3 normal)
{
    return 2.0 * normal.z * normal - TO_EYE;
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

// The key box lies aslant and is long enough to show in both level and upright tubes.
float soft_boxes(vec3 ray, float sharpness, vec3 strengths)
{
    return dot(strengths, vec3(soft_box(ray, KEY_LIGHT, TO_EYE, vec2(0.74, 0.22), sharpness),
                               soft_box(ray, FILL_LIGHT, UP, vec2(0.15, 0.55), sharpness),
                               soft_box(ray, RIM_LIGHT, TO_EYE, vec2(0.7, 0.16), sharpness)));
}

// The brightness of the room without its boxes, as an sRGB value: darkest just above the horizon.
float room(vec3 ray, float sharpness)
{
    float height = dot(ray, UP), behind = saturate(-0.35 - 1.1 * ray.z);
    float above = 0.07 + 0.8 * ramp(-0.05, 0.95, height - 0.2 * ray.x);
    float below = 0.64 + 0.28 * saturate(-height);
    return mix(mix(above, below, soft_step((-height - 0.1) * sharpness)), 0.7, behind * behind);
}

// A colour under some light. Shadows are richer in hue, as light bounces about in them.
vec3 deepened(vec3 base, float light)
{
    vec3 hue = base / max(max(base.r, base.g), max(base.b, 0.01));
    return base * light * mix(hue, vec3(1.0), 0.35 + 0.65 * light);
}

// Paint, plastic or rubber of an sRGB colour.
vec3 shade_solid(vec3 srgb, vec3 normal, float blur, float gloss)
{
    vec3 albedo = srgb * srgb, ray = reflection(normal);
    float sharpness = sharpness_of(normal, blur);
    float ambient = exposure.x * (0.47 + 0.08 * normal.y + 0.2 * saturate(dot(normal, FILL_LIGHT)));
    float key = 0.62 * exposure.y * saturate(0.15 + 0.85 * dot(normal, KEY_LIGHT));
    float light = min((0.08 + ambient + key) * (0.72 + 0.28 * normal.z), 1.05);
    // White is held back, so that highlights show on it.
    vec3 body = deepened(albedo, light) * (1.0 - 0.13 * min(albedo.r, min(albedo.g, albedo.b)));
    float grazing = 1.0 - normal.z, seen = room(ray, sharpness);
    float sheen = (0.014 + 0.2 * grazing * grazing * grazing * saturate(1.0 - 3.0 * facing.w)) * exposure.z;
    vec3 lit = sqrt(body + sheen * seen * seen);
    float highlight = soft_boxes(ray, sharpness, vec3(1.0, 0.7, 0.5)) * exposure.z * gloss;
    return mix(lit, vec3(1.0), highlight);
}

// Metal. Where it mirrors another tube instead of the room, it is darker.
vec3 shade_metal(vec3 srgb, vec3 normal, float blur)
{
    const vec3 COOL_SHADOWS = vec3(0.0, 0.012, 0.04), DARK_CARD = vec3(0.25, -0.86, 0.445);
    vec3 ray = reflection(normal);
    float sharpness = sharpness_of(normal, blur), open = saturate(1.3 * exposure.z - 0.1);
    float seen = room(ray, sharpness) * (1.0 - 0.9 * soft_box(ray, DARK_CARD, UP, vec2(0.8, 0.1), sharpness));
    seen = mix(0.04 + 0.78 * seen * seen, seen, open) * (0.42 + 0.7 * exposure.x);
    float highlight = soft_boxes(ray, sharpness, vec3(1.15, 1.1, 0.9)) +
                      1.25 * soft_box(ray, FRONT_LIGHT, UP, vec2(0.9, 0.17), sharpness);
    highlight = min(highlight * (0.5 + 0.5 * open) * min(0.3 + exposure.x, 1.0), 1.0);
    float colorfulness = max(srgb.r, max(srgb.g, srgb.b)) - min(srgb.r, min(srgb.g, srgb.b));
    vec3 lit = deepened(srgb, seen + 0.15 * colorfulness * (1.0 - seen)) + srgb * COOL_SHADOWS * (1.0 - seen);
    return mix(lit, mix(srgb, vec3(1.0), 0.75 * highlight * highlight), highlight);
}

// A tube of lit gas: white-hot along its middle, and its own colour at the edges.
vec3 shade_gas(vec3 srgb, vec3 normal)
{
    float depth = normal.z * max(normal.z, 0.0) / max(1.0 - direction.z * direction.z, 0.02);
    float power = max(srgb.r, max(srgb.g, srgb.b));
    float heat = mix(0.06 + 0.88 * ramp(0.2, 1.0, depth), 0.6, ramp(0.25, 0.8, facing.w));
    return mix(srgb, vec3(1.0), power * power * heat);
}
