// Randomness from integers, which is the same on every driver, and noise built on it.
#include "lib/common.glsl"

// Mixes every bit into every other. The constants are those of Chris Wellons's "lowbias32".
uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// Different salts give unrelated results for one cell.
uint hash_cell(ivec2 cell, uint salt)
{
    return hash(uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + salt * 0x9e3779b9u);
}

// Two numbers in [0, 1), from 16 bits of a hash each.
vec2 unit2_of(uint bits)
{
    return vec2(ivec2(bits & 0xffffu, bits >> 16)) / 65536.0;
}

// Two unrelated smooth noises in [0, 1), with one random value at each whole position.
vec2 smooth_noise2(vec2 position, uint salt)
{
    ivec2 cell = ivec2(floor(position));
    vec2 f = fract(position);
    f = f * f * (3.0 - 2.0 * f);
    vec2 top = mix(unit2_of(hash_cell(cell, salt)), unit2_of(hash_cell(cell + ivec2(1, 0), salt)), f.x);
    vec2 bottom =
        mix(unit2_of(hash_cell(cell + ivec2(0, 1), salt)), unit2_of(hash_cell(cell + 1, salt)), f.x);
    return mix(top, bottom, f.y);
}

// Two unrelated noises in [0, 1) that are linear on a lattice of triangles, so their contours have corners.
vec2 faceted_noise2(vec2 position, uint salt)
{
    position.x += 0.5 * position.y;
    ivec2 cell = ivec2(floor(position));
    vec2 f = fract(position);
    float most = max(f.x, f.y), least = min(f.x, f.y);
    ivec2 corner = f.x > f.y ? ivec2(1, 0) : ivec2(0, 1);
    return unit2_of(hash_cell(cell, salt)) * (1.0 - most) +
           unit2_of(hash_cell(cell + corner, salt)) * (most - least) +
           unit2_of(hash_cell(cell + 1, salt)) * least;
}
