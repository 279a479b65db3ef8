// Where a particle is and how it looks, in closed form. Lengths are canvas pixels and angles radians.
#include "disintegrate/ramps.glsl"
#include "disintegrate/wave.glsl"
#include "lib/noise.glsl"

uniform float progress;
uniform uint seed;
uniform int ramp_row;
uniform vec2 canvas_size, center, gravity, wind, launch_scale;
uniform float inertia, glint, border_fade;

// Quantities with randomness, as (middle, whole width).
uniform vec2 lifetime, heading, speed, burst, scale, clock_rate;
#ifdef PLAIN_FLIGHT // see flight_is_plain
const vec2 NONE = vec2(0.0);
const vec2 acceleration = NONE, radial_acceleration = NONE, tangential_acceleration = NONE;
const vec2 damping = NONE, orbit = NONE, hue = NONE;
#else
uniform vec2 acceleration, radial_acceleration, tangential_acceleration;
uniform vec2 damping, orbit, hue;
#endif

// The eddies lie along the prevailing motion: `into_eddies` takes a position to their coordinates.
uniform mat2 into_eddies, out_of_eddies;
uniform float turbulence;

// Each particle has one hash, and each of its random numbers is that hash times another odd constant.
const uint LIFE = 0x9e3779b1u, HEADING = 0x85ebca6bu, SPEED = 0xc2b2ae35u, BURST = 0x27d4eb2fu;
const uint ACCELERATION = 0x165667b1u, RADIAL = 0xd3a2646du, TANGENTIAL = 0xfd7046c5u, DAMPING = 0xb55a4f09u;
const uint ORBIT = 0x2c1b3c6du, SCALE = 0x297a2d39u, HUE = 0x7ed55d17u, CLOCK = 0xcc9e2d51u;
const uint GLINT = 0x1b873593u;

// Uniform from -0.5 to 0.5.
float chance(uint particle, uint purpose)
{
    return float(int(particle * purpose)) / 4294967296.0;
}

float pick(vec2 quantity, uint particle, uint purpose)
{
    return quantity.x + quantity.y * chance(particle, purpose);
}

vec2 unit_vector(float angle)
{
    return vec2(cos(angle), sin(angle));
}

vec2 quarter_turned(vec2 v)
{
    return vec2(-v.y, v.x);
}

mat2 rotation(float angle)
{
    vec2 x = unit_vector(angle);
    return mat2(x, quarter_turned(x));
}

// `share` shortens the life, and the end of the effect cuts it short.
float life_of(uint particle, float release, float share)
{
    return max(min(pick(lifetime, particle, LIFE) * share, 1.0 - release), 1e-6);
}

// The time that a particle's motion has run for: it starts gently, and gusts carry some further than others.
// `luck` is from -0.5 to 0.5.
float clock_of(float luck, float age)
{
    return age * age / (age + inertia + 1e-9) * (clock_rate.x + clock_rate.y * luck);
}

// How far a unit of launch velocity (x) and of acceleration (y) carry a particle under linear drag.
vec2 damped(float drag, float time)
{
    const float SERIES_LIMIT = 0.1; // below this, the exact form loses its digits
    float z = drag * time;
    float series = 0.5 - z * (1.0 / 6.0 - z / 24.0);
    float second = z < SERIES_LIMIT ? series : (exp(-z) - 1.0 + z) / (z * z);
    return vec2(1.0 - z * second, second * time) * time;
}

// One sine shear. It also squeezes along its own axis, which gathers the particles into filaments.
vec2 shear(vec2 x, float angle, float frequency, float drift)
{
    const float SQUEEZE = 0.7;
    vec2 axis = unit_vector(angle);
    float phase = dot(x, axis * frequency) + (progress * drift + angle);
    return wave(phase) * ((quarter_turned(axis) + SQUEEZE * axis) * pow(frequency, -0.9));
}

// Ever finer shears act on the result of the coarser ones. Two at a time halves the wait for those results.
vec2 turbulent_offset(vec2 position, float time)
{
    const float SETTLING_TIME = 0.12;
    float strength = turbulence * time / (1.0 + time / SETTLING_TIME);
    vec2 start = into_eddies * (position - center) + 8.0 * unit2_of(seed);
    vec2 x = start + strength * (shear(start, 0.9, 1.0, 0.5) + shear(start, 3.6, 1.7, -0.65));
    x += strength * (shear(x, 5.7, 2.9, 0.85) + shear(x, 2.1, 4.9, -1.1));
    x += strength * (shear(x, 4.2, 8.4, 1.45) + shear(x, 0.6, 14.2, -1.9));
    return out_of_eddies * (x - start);
}

vec2 position_of(uint particle, vec2 home, float time)
{
    vec2 ahead = unit_vector(pick(heading, particle, HEADING)) * launch_scale;
    vec2 from_center = home - center;
    vec2 outward = from_center * inversesqrt(dot(from_center, from_center) + 1e-12);
    vec2 velocity = ahead * pick(speed, particle, SPEED) + from_center * pick(burst, particle, BURST);
    vec2 force = gravity + ahead * pick(acceleration, particle, ACCELERATION) +
                 outward * pick(radial_acceleration, particle, RADIAL) +
                 quarter_turned(outward) * pick(tangential_acceleration, particle, TANGENTIAL);
    vec2 reach = damped(pick(damping, particle, DAMPING), time);
    vec2 flown = from_center + velocity * reach.x + force * reach.y + wind * time;
    vec2 position = center + rotation(pick(orbit, particle, ORBIT) * time) * flown;
    return position + turbulent_offset(position, time);
}

float scale_of(uint particle, float share_of_life)
{
    return mix(1.0, pick(scale, particle, SCALE), share_of_life);
}

// Rises from 0 to 1 early in life, so that nothing changes at a stroke when a particle leaves.
float onset(float age)
{
    const float ONSET_TIME = 0.04;
    return saturate(age / ONSET_TIME);
}

// The cosine and sine of the particle's turn round the colour wheel.
vec2 hue_turn_of(uint particle, float age)
{
    return unit_vector(pick(hue, particle, HUE) * onset(age));
}

// Thins particles out towards the border, so that the cloud does not end in a straight line.
float border_opacity(vec2 position, float time)
{
    vec2 room = min(position, canvas_size - position);
    return 1.0 - onset(time) * saturate((border_fade - max(min(room.x, room.y), 0.0)) / (border_fade + 1e-6));
}
