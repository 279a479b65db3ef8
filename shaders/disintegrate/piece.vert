#version 310 es
// Flies, turns and scales a piece. Its vertices carry the same data and stand outside its outline.
#include "lib/common.glsl"

#include "disintegrate/color.glsl"
#include "disintegrate/flight.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 sides;
layout(location = 2) in vec2 times; // its release and the length of its life
layout(location = 3) in uint particle;
layout(location = 4) in uint own_color;

layout(binding = 0) uniform sampler2D source;
uniform bool triangular, rounded;
uniform int vertex_count;  // 3 or 4
uniform vec2 spin, tumble; // (middle, whole width)
uniform vec4 visible_bounds;
uniform float edge_width;
uniform float rim_width; // pixels
// Pixels added all round a resting shard, which narrows the cracks on a small canvas.
uniform float resting_swell;
uniform float crack_share; // a piece is drawn, still at rest, from this share of its release time on
uniform float extra;       // 1 for flakes, which leave no hole, so they fade in and may start at any angle

out vec4 insets;        // pixels to the two pairs of opposite edges
flat out float chamfer; // pixels cut off each corner, which rounds a flake

// For chip.frag. Linking drops what the fragment shader does not read.
flat out vec4 chip_color;

// For piece.frag.
out vec2 source_position;
flat out vec4 source_bounds;
flat out vec2 texel_size;
flat out vec4 tint;
flat out vec4 look; // the hue's turn, brightness and opacity
flat out vec3 rims; // how brightly each edge of a shard catches the light
flat out float rim_sharpness;
flat out float overhang; // 1 where pieces reach past the picture and are trimmed to it

const uint CLOCK = 0xcc9e2d51u;
const uint SPIN = 0x6c8e9cf5u, TUMBLE = 0x5bd1e995u, TUMBLE_AXIS = 0x38495ab5u, SLANT = 0xe6546b65u;
const float THINNEST = 0.12, SMALLEST = 0.02, CHAMFER = 0.36;
const vec2 TOWARDS_LIGHT = vec2(-0.6, -0.8);

float area_of(vec2 a, vec2 b)
{
    return abs(dot(quarter_turned(a), b));
}

// Squeezes along `axis` as a flat thing tilted by `angle` is seen, but never to nothing.
mat2 foreshortening(vec2 axis, float angle)
{
    float squeeze = cos(angle);
    squeeze = squeeze < 0.0 ? min(squeeze, -THINNEST) : max(squeeze, THINNEST);
    return mat2(1.0) + (squeeze - 1.0) * outerProduct(axis, axis);
}

// This vertex in units of the piece's sides, half a pixel outside. `heights` go with the three edges.
vec2 vertex_weights(vec3 heights, float swell)
{
    vec3 margin = (0.5 + swell) / heights;
    bool one_triangle = vertex_count == 3;
    int index = one_triangle ? gl_VertexID % 3 : gl_VertexID & 3;
    // The triangle round a parallelogram has sides twice as long.
    vec2 most = triangular     ? 1.0 + margin.z + margin.yx
                : one_triangle ? 2.0 + 3.0 * margin.xy
                               : 1.0 + margin.xy;
    return mix(-margin.xy, most, bvec2((index & 1) == 1, index >= 2));
}

void set_look(float age, float share_of_life, float opacity, float lean)
{
    const float SHADING = 0.55, FLASH = 0.6, FLASH_LEAN = 0.62, FLASH_WIDTH = 0.22;
    Shade shade = shade_at(flight.ramp_row, share_of_life);
    tint = age > 0.0 ? shade.tint : edge_tint(-age, edge_width + 1e-9);
    tint = mix(tint, vec4(1.0), flight.glint * FLASH * ramp(FLASH_WIDTH, 0.0, abs(lean - FLASH_LEAN)));
    opacity *= (age > 0.0 ? shade.opacity : 1.0) * mix(1.0, saturate(4.0 * onset(age)), extra);
    look = vec4(hue_turn_of(particle, age), 1.0 + flight.glint * SHADING * lean, opacity);
    chip_color = recolored(tinted(unpackUnorm4x8(own_color), tint), look.xy, look.z) * opacity;
}

// For the edges along b, along a and between them.
vec3 edge_lights(vec2 a, vec2 b)
{
    vec2 along_light = quarter_turned(TOWARDS_LIGHT) * sign(dot(quarter_turned(a), b));
    vec3 facing = max(along_light * mat3x2(normalize(-b), normalize(a), normalize(b - a)), 0.0);
    return facing * facing * (0.7 + chance(particle, GLINT) * 0.6);
}

// How far a face leans towards the light, from -1 to 1. A cracked shard is a little askew before it leaves.
float lean_of(vec2 axis, float tilt, float cracked)
{
    const float ASKEW = 0.35, TO_FULL_RANGE = 1.6;
    float tilted =
        TO_FULL_RANGE * sin(tilt) * sign(cos(tilt)) * sqrt(abs(cos(tilt))) * dot(axis, TOWARDS_LIGHT);
    return tilted + ASKEW * cracked * chance(particle, SLANT);
}

void set_source(vec2 at)
{
    vec4 bounds = mix(vec4(corner, corner + sides.xy + sides.zw), visible_bounds, bvec4(triangular));
    vec2 half_texel = min(vec2(0.5), 0.5 * (bounds.zw - bounds.xy));
    source_bounds = bounds + vec4(half_texel, -half_texel);
    source_position = corner + sides.xy * at.x + sides.zw * at.y;
    texel_size = 1.0 / vec2(textureSize(source, 0));
    overhang = float(triangular);
}

void main()
{
    read_flight();
    float release = times.x, age = flight.progress - release;
    float share_of_life = max(age, 0.0) / times.y;
    float time = clock_of(chance(particle, CLOCK), max(age, 0.0));
    float pivot = triangular ? 1.0 / 3.0 : 0.5;
    vec2 position = position_of(particle, corner + (sides.xy + sides.zw) * pivot, time);

    vec2 axis = unit_vector(2.0 * PI * chance(particle, TUMBLE_AXIS));
    float tilt = pick(tumble, particle, TUMBLE) * time;
    mat2 turn = rotation(pick(spin, particle, SPIN) * time + extra * 2.0 * PI * chance(particle, SLANT));
    mat2 pose = turn * foreshortening(axis, tilt) * max(scale_of(particle, share_of_life), SMALLEST);
    vec2 a = pose * sides.xy, b = pose * sides.zw;
    vec3 heights = area_of(a, b) / vec3(length(b), length(a), length(a - b));
    float swell = resting_swell * (1.0 - onset(age));
    vec2 at = vertex_weights(heights, swell);

    float last_inset = triangular ? (1.0 - at.x - at.y) * heights.z : (1.0 - at.y) * heights.y;
    insets = vec4(vec2(at.x, 1.0 - at.x) * heights.x, at.y * heights.y, last_inset) + swell;
    chamfer = rounded ? CHAMFER * min(heights.x, heights.y) - 0.5 : -2.0;
    set_source(at);
    float cracked = triangular ? onset(flight.progress - release * crack_share) : 0.0;
    set_look(age, share_of_life, border_opacity(position, time), lean_of(turn * axis, tilt, cracked));
    rims = flight.glint * cracked * min(rim_width, 1.0) * edge_lights(a, b);
    rim_sharpness = 1.0 / (rim_width + 0.5);

    position += a * (at.x - pivot) + b * (at.y - pivot);
    gl_Position = vec4(position / flight.canvas_size * 2.0 - 1.0, 0.0, 1.0);
}
