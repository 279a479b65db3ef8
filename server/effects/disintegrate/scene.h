/* What the three layers of a frame share: the resting picture, the powder and the pieces. */
#pragma once

#include "effects/disintegrate/schedule.h"

/* Rows of the ramp texture: see shaders/disintegrate/ramps.glsl. */
enum ramp_row { RAMP_EDGE, RAMP_FLIGHT, RAMP_FLAKES, RAMP_COUNT };

/* The units below this one hold the scene's own textures. */
enum { SCENE_FREE_UNIT = 3 };

struct scene {
    struct site site;
    struct schedule schedule;
    struct gl_texture source, ramps;
    struct gl_target source_target, canvas;
    struct buffer *rects; /* corners of the triangles that scene_draw_rects will draw */
    GLuint rect_array, rect_buffer;
};

/* Makes the GL objects, once the site and the schedule are set. */
void particle_scene_open(struct scene *scene);

/* Binds the scene's textures and sets the uniforms that every program of the effect may have. */
void scene_set_uniforms(const struct scene *scene, float progress);

/* How long before it leaves a place takes the edge colours. It grows from 0, so the first frame is untouched.
 */
float scene_edge_width(const struct scene *scene, float progress);

void scene_add_rect(struct scene *scene, struct rect rect);

/* Runs the current program, whose vertex shader is "disintegrate/rects.vert", on the added rectangles. */
void scene_draw_rects(struct scene *scene);

/* Blends what is drawn next over the canvas. */
void scene_blend_over(void);
