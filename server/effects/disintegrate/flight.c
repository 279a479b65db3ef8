#include "effects/disintegrate/flight.h"

#include "effects/disintegrate/chance.h"

#define RADIANS_PER_DEGREE ((float)M_PI / 180)

static void set_span(const char *name, struct span span, float scale)
{
    gl_set_vec2(name, (span.least + span.most) / 2 * scale, (span.most - span.least) * scale);
}

static void set_eddies(const struct site *site)
{
    const float PUSH_ALONG = 1.3F; /* as a multiple of the push across the motion */
    const struct disintegrate *params = site->params;
    float across = params->eddy_size * site->unit, along = across * params->wisp_length;
    float x = site->downwind.x, y = site->downwind.y;
    const float into[] = { x / along, -y / across, y / along, x / across };
    const float out_of[] = { x * across * PUSH_ALONG, y * across * PUSH_ALONG, -y * across, x * across };
    glUniformMatrix2fv(gl_uniform("into_eddies"), 1, GL_FALSE, into);
    glUniformMatrix2fv(gl_uniform("out_of_eddies"), 1, GL_FALSE, out_of);
    gl_set_float("turbulence", params->turbulence / params->eddy_size);
}

static void set_motion(const struct site *site, float boost)
{
    const struct disintegrate *params = site->params;
    float unit = site->unit;
    gl_set_vec2("center", site->center.x, site->center.y);
    gl_set_vec2("gravity", params->gravity.x * unit, params->gravity.y * unit);
    gl_set_vec2("wind", params->wind.x * unit, params->wind.y * unit);
    gl_set_vec2("launch_scale", params->launch_scale.first, params->launch_scale.second);
    gl_set_float("inertia", params->inertia);
    set_span("clock_rate", (struct span){ 1 - params->gust, 1 + params->gust }, 1);
    set_span("heading",
             (struct span){ params->direction - params->spread, params->direction + params->spread },
             RADIANS_PER_DEGREE);
    set_span("speed", params->speed, unit * boost);
    set_span("burst", params->burst, 1);
    set_span("acceleration", params->acceleration, unit);
    set_span("radial_acceleration", params->radial_acceleration, unit);
    set_span("tangential_acceleration", params->tangential_acceleration, unit);
    set_span("damping", params->damping, 1);
    set_span("orbit", params->orbit, RADIANS_PER_DEGREE);
    set_span("spin", params->spin, RADIANS_PER_DEGREE);
    set_span("tumble", params->tumble, RADIANS_PER_DEGREE);
    set_eddies(site);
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

void flight_set_uniforms(const struct scene *scene, enum ramp_row ramp, float progress)
{
    const struct site *site = &scene->site;
    const struct disintegrate *params = site->params;
    scene_set_uniforms(scene, progress);
    set_motion(site, ramp == RAMP_FLAKES ? params->flakes.boost : 1);
    gl_set_uint("seed", chance_salt(site->stage->seed, SALT_GRAIN));
    gl_set_int("ramp_row", (int)ramp);
    set_span("lifetime", (struct span){ 1 - params->life_randomness, 1 }, flight_longest_life(params));
    set_span("scale", params->scale, 1);
    set_span("hue", params->hue, RADIANS_PER_DEGREE);
    gl_set_float("glint", params->glint);
    gl_set_float("border_fade", params->border_fade * site->unit);
}
