#include "effects/disintegrate/scene.h"

#include "effects/disintegrate/chance.h"
#include "effects/disintegrate/paint.h"

/* The weight of stop `index` at a `place` that is counted in stops. */
static float stop_weight(float place, int index)
{
    return fmaxf(1 - fabsf(place - index), 0);
}

/* The ramp runs from the first stop to stop `last`. One past the end of the list is transparent. */
static void paint_tints(struct list colors, int last, struct ramp_stop *row)
{
    const struct color *stops = colors.items;
    for (int x = 0; x < RAMP_STOPS; x++) {
        float place = (float)x * last / (RAMP_STOPS - 1), tint[4] = { 0 };
        for (int i = (int)place; i < LESSER((int)place + 2, colors.count); i++) {
            const float channels[] = { stops[i].r, stops[i].g, stops[i].b, 1 };
            for (int c = 0; c < 4; c++)
                tint[c] += channels[c] * stops[i].a * stop_weight(place, i);
        }
        row[x].tint = paint_pack((struct paint){ tint[0], tint[1], tint[2], tint[3] }, 255);
    }
}

static void paint_life(struct list colors, struct list opacity, struct ramp_stop *row)
{
    const float *stops = opacity.items;
    paint_tints(colors, GREATER(colors.count - 1, 0), row);
    for (int x = 0; x < RAMP_STOPS; x++) {
        float place = (float)x * (opacity.count - 1) / (RAMP_STOPS - 1);
        int before = (int)place, after = LESSER(before + 1, opacity.count - 1);
        row[x].opacity = chance_blend(stops[before], stops[after], place - before);
    }
}

void scene_paint_ramps(struct scene *scene)
{
    const struct disintegrate *params = scene->site.params;
    paint_tints(params->edge_colors, params->edge_colors.count, scene->ramps[RAMP_EDGE]);
    paint_life(params->colors, params->opacity, scene->ramps[RAMP_FLIGHT]);
    paint_life(params->flakes.colors, params->flakes.opacity, scene->ramps[RAMP_FLAKES]);
    struct arena *arena = scene->site.stage->arena;
    scene->ramp_buffer = gl_buffer_new(arena, GL_UNIFORM_BUFFER, sizeof scene->ramps, scene->ramps);
    scene->flight_buffer = gl_buffer_new(arena, GL_UNIFORM_BUFFER, 0, NULL);
}

float scene_edge_width(const struct scene *scene, float progress)
{
    const float GROWTH = 2.5F;
    const struct disintegrate *params = scene->site.params;
    return params->edge_colors.count > 0 ? fminf(params->edge_width, GROWTH * progress) : 0;
}
