// Flies a group of particles and adds each particle's colour to the cell where it lands. See sums.h.
#include "lib/common.glsl"

#include "disintegrate/color.glsl"
#include "disintegrate/flight.glsl"
#include "disintegrate/schedule.glsl"

layout(local_size_x = 32) in;

layout(std430, binding = 0) buffer Sums
{
    uint sums[];
};

layout(std430, binding = 1) buffer Carries
{
    uint carry_count;
    uint carries[];
};

layout(std430, binding = 2) readonly buffer Places
{
    uint places[]; // see roster.h
};

uniform sampler2D source;
uniform int stride; // pixels from one particle to the next
// What gives each copy of a pixel its own random numbers: a step in rows of grains, and one in even_lot.
uniform int grains_per_copy;
uniform float lot_per_copy;
uniform vec2 grain_origin, grains_per_pixel;
uniform float wisps, haze;

// Cells per pixel, cells per row, and the index of the cell at the canvas's corner.
uniform vec3 speck_grid, haze_grid;

const uint LATENESS = 0x632be5abu;

// Steps of Roberts's R2 sequence, whose points spread more evenly than chance would.
const vec2 R2 = vec2(0.7548777, 0.5698403);

// Each block of 4 x 4 grains starts anywhere in the sequence, or the flow would draw it out into moire.
float even_lot(ivec2 grain)
{
    const uvec2 STEPS = uvec2(R2 * 16777216.0) << 8;
    return unit_of(uint(grain.x) * STEPS.x + uint(grain.y) * STEPS.y + hash_cell(grain >> 2, seed));
}

// Sums are 16 bits wide. The rare add that carries out of one is recorded, so that no sum is ever lost.
void add_to_cell(int cell, uvec4 color)
{
    uvec2 words = color.rb | color.ga << 16;
    uvec2 before = uvec2(atomicAdd(sums[2 * cell], words.x), atomicAdd(sums[2 * cell + 1], words.y));
    uvec2 low = ((before & 0xffffu) + color.rb) >> 16;
    uvec2 high = uvec2(lessThan(before + words, before));
    uint carried = low.x | high.x << 1 | low.y << 2 | high.y << 3;
    if (carried != 0u)
        carries[atomicAdd(carry_count, 1u)] = uint(cell) << 4 | carried;
}

int cell_at(vec3 grid, vec2 position)
{
    ivec2 cell = ivec2(position * grid.x);
    return int(grid.z) + cell.y * int(grid.y) + cell.x;
}

struct Landing {
    int cell;
    uvec4 color; // all 0 for a particle that is not in flight over the canvas
};

Landing fly(uint entry)
{
    ivec2 place = ivec2(entry & 0xffffu, entry >> 16) * stride; // pixels from the corner of the visible part
    ivec2 pixel = visible_corner + min(place, visible_size - 1);
    int copy = int(gl_WorkGroupID.y);
    vec2 home = vec2(pixel) + fract(0.5 + float(copy) * R2);
    ivec2 grain = ivec2(floor((vec2(pixel) + 0.5 - grain_origin) * grains_per_pixel));
    float lot = fract(even_lot(grain) + float(copy) * lot_per_copy);
    uint particle = hash_cell(grain + ivec2(0, copy * grains_per_copy), seed);

    Departure departure = departure_at(pixel);
    bool hazy = lot < haze;
    // The haze is smoother when its particles are spaced evenly along their paths.
    float lateness = hazy ? lot / haze - 0.5 : chance(particle, LATENESS);
    float release = departure.time + window * (lateness + 0.5);
    float age = progress - release;
    float share_of_life = age / life_of(particle, release, mix(1.0, departure.strand, wisps));
    float time = clock_of(hazy ? -lateness : chance(particle, CLOCK), max(age, 0.0));
    vec2 position = position_of(particle, home, time);

    Shade shade = shade_at(ramp_row, share_of_life);
    float brightness = hazy ? 1.0 : 1.0 + glint * onset(age) * chance(particle, GLINT);
    vec4 color = tinted(texelFetch(source, pixel, 0), shade.tint);
    color = recolored(color, hue_turn_of(particle, age), brightness);
    float size = min(scale_of(particle, share_of_life), 1.0);
    float weight = shade.opacity * size * size * border_opacity(position, time);
    uvec4 amounts = uvec4(ivec4(color * weight * 255.0 + 0.5));

    bool flying = age > 0.0 && share_of_life < 1.0 && all(lessThan(place, visible_size));
    bool on_canvas = all(greaterThanEqual(position, vec2(0.0))) && all(lessThan(position, canvas_size));
    return Landing(cell_at(hazy ? haze_grid : speck_grid, position),
                   flying && on_canvas ? amounts : uvec4(0));
}

void land(Landing landing)
{
    if (landing.color.a > 0u)
        add_to_cell(landing.cell, landing.color);
}

// Two particles share the cost of reading the uniforms, and one fills the other's waits.
void main()
{
    uint index = 2u * gl_GlobalInvocationID.x;
    Landing first = fly(places[index]), second = fly(places[index + 1u]);
    land(first);
    land(second);
}
