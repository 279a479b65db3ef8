/* The process's one OpenGL ES 3.1 context, and the programs compiled in it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <GLES3/gl31.h>

struct gl;

enum gl_device { GL_DEVICE_AUTO, GL_DEVICE_CPU, GL_DEVICE_GPU };

/*
 * Makes a headless context current on this thread for the rest of the process's life. Call it once; `arena`
 * holds what is kept between renders.
 */
struct gl *gl_open(struct arena *arena, enum gl_device device, struct error *error);

const char *gl_renderer(void);

/*
 * Makes a program current and returns it, compiling it on first use. Names are paths under shaders/, and
 * must be string literals. A failure is kept for gl_check.
 */
GLuint gl_use_program(struct gl *gl, const char *vertex, const char *fragment);
GLuint gl_use_compute(struct gl *gl, const char *compute);

/* Gives back the memory that compiling needed. A shader can still be compiled afterwards. */
void gl_release_compilers(void);

/*
 * Something that is worth making once per process, such as a noise texture: the first call with `make` runs
 * it, and later calls return the same result.
 */
const void *gl_keep(struct gl *gl, const void *(*make)(struct gl *gl, struct arena *lasting));

/* Turns off blending, depth, culling and scissor, and unbinds the vertex array. */
void gl_reset_state(void);

/* Fails if any GL call or shader has failed since the last check. */
bool gl_check(struct gl *gl, struct error *error);
