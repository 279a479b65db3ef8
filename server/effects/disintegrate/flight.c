#include "effects/disintegrate/flight.h"

#include "effects/disintegrate/chance.h"

/* As struct Flight in the shader, laid out by the rules of std140. */
struct flight {
    struct xy heading, speed, burst, scale, clock_rate;
    struct xy acceleration, radial_acceleration, tangential_acceleration, damping, orbit, hue;
    struct xy canvas_size, center, gravity, wind, launch_scale;
    struct xy into_x, into_y, out_x, out_y, eddy_origin;
    float turbulence, progress, inertia, glint, per_border_fade;
    int32_t ramp_row;
};

struct xy flight_quantity(struct span span, float scale)
{
    return (struct xy){ (span.least + span.most) / 2 * scale, (span.most - span.least) * scale };
}

static void set_eddies(const struct site *site, struct flight *flight)
{
    const float PUSH_ALONG = 1.3F; /* as a multiple of the push across the motion */
    const float SEED_RANGE = 8;    /* eddies */
    const struct disintegrate *params = site->params;
    float across = params->eddy_size * site->unit, along = across * params->wisp_length;
    float x = site->downwind.x, y = site->downwind.y;
    flight->into_x = (struct xy){ x / along, -y / across };
    flight->into_y = (struct xy){ y / along, x / across };
    flight->out_x = (struct xy){ x * across * PUSH_ALONG, y * across * PUSH_ALONG };
    flight->out_y = (struct xy){ -y * across, x * across };
    uint32_t lot = chance_salt(site->stage->seed, SALT_GRAIN);
    flight->eddy_origin = (struct xy){
        SEED_RANGE * chance_unit(lot << 16) - (x * site->center.x + y * site->center.y) / along,
        SEED_RANGE * chance_unit(lot) - (x * site->center.y - y * site->center.x) / across,
    };
    flight->turbulence = params->turbulence / params->eddy_size;
}

bool flight_is_plain(const struct disintegrate *params)
{
    const struct span left_out[] = { params->acceleration,
                                     params->radial_acceleration,
                                     params->tangential_acceleration,
                                     params->damping,
                                     params->orbit,
                                     params->hue };
    for (int i = 0; i < COUNT_OF(left_out); i++)
        if (left_out[i].least != 0 || left_out[i].most != 0)
            return false;
    return true;
}

static struct flight flight_at(const struct site *site, enum ramp_row ramp, float progress)
{
    const struct disintegrate *params = site->params;
    float unit = site->unit, boost = ramp == RAMP_FLAKES ? params->flakes.boost : 1;
    struct span headings = { params->direction - params->spread, params->direction + params->spread };
    struct flight flight = {
        .heading = flight_quantity(headings, RADIANS_PER_DEGREE),
        .speed = flight_quantity(params->speed, unit * boost),
        .burst = flight_quantity(params->burst, 1),
        .scale = flight_quantity(params->scale, 1),
        .clock_rate = { 1, 2 * params->gust },
        .acceleration = flight_quantity(params->acceleration, unit),
        .radial_acceleration = flight_quantity(params->radial_acceleration, unit),
        .tangential_acceleration = flight_quantity(params->tangential_acceleration, unit),
        .damping = flight_quantity(params->damping, 1),
        .orbit = flight_quantity(params->orbit, RADIANS_PER_DEGREE),
        .hue = flight_quantity(params->hue, RADIANS_PER_DEGREE),
        .canvas_size = { site->stage->width, site->stage->height },
        .center = site->center,
        .gravity = { params->gravity.x * unit, params->gravity.y * unit },
        .wind = { params->wind.x * unit, params->wind.y * unit },
        .launch_scale = { params->launch_scale.first, params->launch_scale.second },
        .progress = progress,
        .inertia = params->inertia,
        .glint = params->glint,
        .per_border_fade = params->border_fade > 0 ? 1 / (params->border_fade * unit + 1e-6F) : 0,
        .ramp_row = (int32_t)ramp,
    };
    set_eddies(site, &flight);
    return flight;
}

void flight_bind(const struct scene *scene, enum ramp_row ramp, float progress)
{
    struct flight flight = flight_at(&scene->site, ramp, progress);
    glBindBufferBase(GL_UNIFORM_BUFFER, RAMPS_BLOCK, scene->ramp_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, FLIGHT_BLOCK, scene->flight_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof flight, &flight, GL_STREAM_DRAW);
}
