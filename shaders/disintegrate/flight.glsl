// Where a particle is and how it looks, in closed form. Lengths are canvas pixels and angles radians.
#include "disintegrate/ramps.glsl"

// As struct flight in flight.c.
struct Flight {
    // Quantities with randomness, as (middle, whole width).
    vec2 heading, speed, burst, scale, clock_rate;
    vec2 acceleration, radial_acceleration, tangential_acceleration, damping, orbit, hue;

    vec2 canvas_size, center, gravity, wind, launch_scale;
    // The eddies lie along the prevailing motion: matrices, by columns, into their coordinates and out again.
    vec2 into_x, into_y, out_x, out_y;
    vec2 eddy_origin;
    float turbulence, progress, inertia, glint;
    float per_border_fade; // 0 for none
    int ramp_row;
};

layout(std140, binding = 0) uniform Flights
{
    Flight flight;
}
flights;

Flight flight;

// Comes first in main. llvmpipe gathers a uniform lane by lane if it is first read in a loop or a branch.
void read_flight()
{
    flight = flights.flight;
#ifdef PLAIN_FLIGHT // see flight_is_plain
    flight.acceleration = flight.radial_acceleration = flight.tangential_acceleration = vec2(0.0);
    flight.damping = flight.orbit = flight.hue = vec2(0.0);
#endif
}

// Each particle has one hash, and each of its random numbers is that hash times another odd constant.
const uint HEADING = 0x85ebca6bu, SPEED = 0xc2b2ae35u, BURST = 0x27d4eb2fu;
const uint ACCELERATION = 0x165667b1u, RADIAL = 0xd3a2646du, TANGENTIAL = 0xfd7046c5u, DAMPING = 0xb55a4f09u;
const uint ORBIT = 0x2c1b3c6du, SCALE = 0x297a2d39u, HUE = 0x7ed55d17u, GLINT = 0x1b873593u;

// Uniform from -0.5 to 0.5.
float chance(uint particle, uint purpose)
{
    return float(int(particle * purpose)) / 4294967296.0;
}

float pick(vec2 quantity, uint particle, uint purpose)
{
    return quantity.x + quantity.y * chance(particle, purpose);
}

// A cheap stand-in for a sine of period 1, upside down, made of parabolas.
float wave(float x)
{
    x = fract(x) - 0.5;
    return x * (8.0 - 16.0 * abs(x));
}

vec2 unit_vector(float angle)
{
    const float BULGE = 0.225; // brings the parabolas within a thousandth of the circle
    vec2 rough = vec2(wave(0.75 - angle / (2.0 * PI)), wave(angle / (2.0 * PI) + 0.5));
    return rough * (1.0 - BULGE + BULGE * abs(rough));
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

// The time that a particle's motion has run for: it starts gently, and gusts carry some further than others.
// `luck` is from -0.5 to 0.5.
float clock_of(float luck, float age)
{
    return age * age / (age + flight.inertia + 1e-9) * (flight.clock_rate.x + flight.clock_rate.y * luck);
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
    vec2 axis = vec2(cos(angle), sin(angle));
    float phase = dot(x, axis * frequency) + (flight.progress * drift + angle);
    return wave(phase) * ((quarter_turned(axis) + SQUEEZE * axis) * pow(frequency, -0.9));
}

// Ever finer shears act on the result of the coarser ones. Two at a time halves the wait for those results.
vec2 turbulent_offset(vec2 position, float time)
{
    const float SETTLING_TIME = 0.12;
    float strength = flight.turbulence * time / (1.0 + time / SETTLING_TIME);
    vec2 start = mat2(flight.into_x, flight.into_y) * position + flight.eddy_origin;
    vec2 x = start + strength * (shear(start, 0.9, 1.0, 0.5) + shear(start, 3.6, 1.7, -0.65));
    x += strength * (shear(x, 5.7, 2.9, 0.85) + shear(x, 2.1, 4.9, -1.1));
    x += strength * (shear(x, 4.2, 8.4, 1.45) + shear(x, 0.6, 14.2, -1.9));
    return mat2(flight.out_x, flight.out_y) * (x - start);
}

vec2 position_of(uint particle, vec2 home, float time)
{
    vec2 ahead = unit_vector(pick(flight.heading, particle, HEADING)) * flight.launch_scale;
    vec2 from_center = home - flight.center;
    vec2 outward = from_center * inversesqrt(dot(from_center, from_center) + 1e-12);
    vec2 velocity =
        ahead * pick(flight.speed, particle, SPEED) + from_center * pick(flight.burst, particle, BURST);
    vec2 force = flight.gravity + ahead * pick(flight.acceleration, particle, ACCELERATION) +
                 outward * pick(flight.radial_acceleration, particle, RADIAL) +
                 quarter_turned(outward) * pick(flight.tangential_acceleration, particle, TANGENTIAL);
    vec2 reach = damped(pick(flight.damping, particle, DAMPING), time);
    vec2 flown = from_center + velocity * reach.x + force * reach.y + flight.wind * time;
    vec2 position = flight.center + rotation(pick(flight.orbit, particle, ORBIT) * time) * flown;
    return position + turbulent_offset(position, time);
}

float scale_of(uint particle, float share_of_life)
{
    return mix(1.0, pick(flight.scale, particle, SCALE), share_of_life);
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
    return unit_vector(pick(flight.hue, particle, HUE) * onset(age));
}

// Thins particles out towards the border, so that the cloud does not end in a straight line.
float border_opacity(vec2 position, float time)
{
    vec2 room = min(position, flight.canvas_size - position);
    float nearness = max(1.0 - max(min(room.x, room.y), 0.0) * flight.per_border_fade, 0.0);
    return 1.0 - onset(time) * nearness * sign(flight.per_border_fade);
}
