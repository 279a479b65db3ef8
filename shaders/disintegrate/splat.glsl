// Flies a group of particles and adds each particle's colour to the cell where it lands. See sums.h.
#include "lib/common.glsl"

#include "disintegrate/color.glsl"
#include "disintegrate/flight.glsl"

// llvmpipe pays dearly to start an invocation and to read its uniforms, so each takes many particles.
layout(local_size_x = 16) in;
const uint PAIRS_PER_INVOCATION = 8u; // a work group takes ROSTER_GROUP particles

layout(std430, binding = 0) buffer Sums
{
    uint sums[];
};

layout(std430, binding = 1) buffer Carries
{
    uint carry_count;
    uvec2 carries[];
};

layout(std430, binding = 2) readonly buffer Particles
{
    uvec4 particles[]; // see roster.h
};

// As struct splat in powder.c.
struct Splat {
    vec4 speck_grid, haze_grid; // cells per pixel, cells per row, and the cell at the canvas's corner
    float home_unit;            // pixels
};

layout(std140, binding = 2) uniform Splats
{
    Splat splat;
}
splats;

Splat splat;

int cell_at(vec4 grid, vec2 position)
{
    ivec2 cell = ivec2(position * grid.x);
    return int(grid.z) + cell.y * int(grid.y) + cell.x;
}

struct Landing {
    int cell;
    uvec2 words; // of 16 bits a channel; 0 for a particle that is not over the canvas
};

Landing fly(uvec4 listed)
{
    uint particle = listed.z, state = listed.w;
    bool hazy = int(state) < 0;
    float age = float(int(state & 0xffffu)) / 65535.0;
    float share_of_life = float(int(state >> 16 & 0xffu)) / 255.0;
    float time = clock_of(float(int(state >> 24 & 0x7fu)) / 127.0 - 0.5, age);
    vec2 home = vec2(ivec2(listed.x & 0xffffu, listed.x >> 16)) * splat.home_unit;
    vec2 position = position_of(particle, home, time);

    Shade shade = shade_at(flight.ramp_row, share_of_life);
    float brightness = mix(1.0 + flight.glint * onset(age) * chance(particle, GLINT), 1.0, hazy);
    vec4 color =
        recolored(tinted(unpackUnorm4x8(listed.y), shade.tint), hue_turn_of(particle, age), brightness);
    float size = min(scale_of(particle, share_of_life), 1.0);
    float weight = shade.opacity * size * size * border_opacity(position, time);

    bool on_canvas =
        all(bvec4(greaterThanEqual(position, vec2(0.0)), lessThan(position, flight.canvas_size)));
    weight = mix(0.0, weight * 255.0, on_canvas);
    uvec4 amounts = uvec4(ivec4(color * weight + 0.5));
    return Landing(cell_at(mix(splat.speck_grid, splat.haze_grid, bvec4(hazy)), position),
                   amounts.rb | amounts.ga << 16);
}

// Returns the carry that the add makes, or 0.
uint land(Landing landing)
{
    uvec2 before = uvec2(0);
    if (landing.words.y > 0u) {
        before.x = atomicAdd(sums[2 * landing.cell], landing.words.x);
        before.y = atomicAdd(sums[2 * landing.cell + 1], landing.words.y);
    }
    uvec2 low = ((before & 0xffffu) + (landing.words & 0xffffu)) >> 16;
    uvec2 high = uvec2(lessThan(before + landing.words, before));
    uint carried = low.x | high.x << 1 | low.y << 2 | high.y << 3;
    return carried == 0u ? 0u : uint(landing.cell) << 4 | carried;
}

// Sums are 16 bits wide. The rare add that carries out of one is recorded, so that no sum is ever lost.
void land_both(Landing first, Landing second)
{
    uvec2 carried = uvec2(land(first), land(second));
    if (carried != uvec2(0))
        carries[atomicAdd(carry_count, 1u)] = carried;
}

// Of two particles, one fills the other's waits.
void main()
{
    read_flight();
    splat = splats.splat;
    for (uint i = 0u; i < PAIRS_PER_INVOCATION; i++) {
        uint pair =
            (gl_WorkGroupID.x * PAIRS_PER_INVOCATION + i) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
        uvec4 first = particles[2u * pair], second = particles[2u * pair + 1u];
        land_both(fly(first), fly(second));
    }
}
