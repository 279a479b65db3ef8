#include "gl/context.h"

#include "base/asset.h"
#include "gl/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A linked program. `second` is NULL for a compute program. */
struct program {
    const char *first, *second;
    GLuint id;
    struct program *next;
};

struct kept {
    const void *(*make)(struct gl *, struct arena *);
    const void *value;
    struct kept *next;
};

struct gl {
    struct arena *lasting;
    struct program *programs;
    struct kept *kept;
    struct error failure;
};

struct gl *gl_open(struct arena *arena, enum gl_device device, struct error *error)
{
    if (!gl_device_make_current(device, error))
        return NULL;
    struct gl *gl = ARENA_NEW(arena, struct gl);
    gl->lasting = arena;
    glDisable(GL_DITHER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return gl;
}

const char *gl_renderer(void)
{
    return (const char *)glGetString(GL_RENDERER);
}

static void attach_shader(struct gl *gl, GLuint program, GLenum type, const char *name)
{
    char text[400];
    snprintf(text, sizeof text, "shaders/%s", name);
    const struct asset *asset = asset_find(text);
    if (!asset) {
        error_record(&gl->failure, ERROR_RENDER_FAILED, "", "There is no shader %s.", name);
        return;
    }
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, (const GLchar *const *)&asset->content.data, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        glGetShaderInfoLog(shader, sizeof text, NULL, text);
        error_record(&gl->failure, ERROR_RENDER_FAILED, "", "Shader %s does not compile: %s", name, text);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* A linked program needs its shaders no more, and they end with their attachment. */
static void detach_shaders(GLuint program)
{
    GLuint shaders[2];
    GLsizei count = 0;
    glGetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (int i = 0; i < count; i++)
        glDetachShader(program, shaders[i]);
}

/* A program that Mesa has just compiled holds a copy of its code that one loaded from a binary does not. */
static GLuint reloaded(GLuint program)
{
    GLint size = 0;
    glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    if (size == 0)
        return program;
    void *binary = arena_require(malloc((size_t)size));
    GLenum format;
    glGetProgramBinary(program, size, NULL, &format, binary);
    glDeleteProgram(program);
    program = glCreateProgram();
    glProgramBinary(program, format, binary, size);
    free(binary);
    return program;
}

static GLuint link_program(struct gl *gl, const char *first, const char *second)
{
    GLuint program = glCreateProgram();
    attach_shader(gl, program, second ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, first);
    if (second)
        attach_shader(gl, program, GL_FRAGMENT_SHADER, second);
    glLinkProgram(program);
    detach_shaders(program);
    program = reloaded(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && !gl->failure.code) {
        char log[400];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        error_record(&gl->failure, ERROR_RENDER_FAILED, "", "Shader %s does not link: %s",
                     second ? second : first, log);
    }
    return program;
}

static bool is_program(const struct program *program, const char *first, const char *second)
{
    return strcmp(program->first, first) == 0 && (!second || strcmp(program->second, second) == 0);
}

GLuint gl_use_program(struct gl *gl, const char *vertex, const char *fragment)
{
    struct program *program = gl->programs;
    while (program && !is_program(program, vertex, fragment))
        program = program->next;
    if (!program) {
        program = ARENA_NEW(gl->lasting, struct program);
        *program = (struct program){ vertex, fragment, link_program(gl, vertex, fragment), gl->programs };
        gl->programs = program;
    }
    glUseProgram(program->id);
    return program->id;
}

GLuint gl_use_compute(struct gl *gl, const char *compute)
{
    return gl_use_program(gl, compute, NULL);
}

void gl_release_compilers(void)
{
    glReleaseShaderCompiler();
}

const void *gl_keep(struct gl *gl, const void *(*make)(struct gl *gl, struct arena *lasting))
{
    for (const struct kept *kept = gl->kept; kept; kept = kept->next)
        if (kept->make == make)
            return kept->value;
    const void *value = make(gl, gl->lasting);
    struct kept *kept = ARENA_NEW(gl->lasting, struct kept);
    *kept = (struct kept){ make, value, gl->kept };
    gl->kept = kept;
    return value;
}

void gl_reset_state(void)
{
    glDisable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glDisable(GL_CULL_FACE);
    glDisable(GL_SCISSOR_TEST);
    glBindVertexArray(0);
}

bool gl_check(struct gl *gl, struct error *error)
{
    GLenum code = glGetError();
    if (gl->failure.code) {
        *error = gl->failure;
        gl->failure.code = ERROR_NONE;
        return false;
    }
    if (code == GL_OUT_OF_MEMORY)
        return error_out_of_memory(error, "to draw this");
    return code == GL_NO_ERROR || error_set(error, ERROR_RENDER_FAILED, "OpenGL error 0x%04x.", code);
}
