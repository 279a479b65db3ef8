#include "gl/objects.h"

#include "image/pixel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLOR_TARGETS = 4, LARGEST_TEXEL = 8 /* bytes */ };

/* How the pixels of each sized format are handed to GL. */
static const struct layout {
    GLenum sized, channels, type;
} layouts[] = {
    { GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE },
    { GL_RG16F, GL_RG, GL_FLOAT },
};

struct owned {
    void (*destroy)(GLsizei, const GLuint *);
    GLuint id;
};

static void destroy_owned(void *resource)
{
    const struct owned *owned = resource;
    owned->destroy(1, &owned->id);
}

static GLuint own(struct arena *arena, void (*create)(GLsizei, GLuint *),
                  void (*destroy)(GLsizei, const GLuint *))
{
    struct owned *owned = ARENA_NEW(arena, struct owned);
    owned->destroy = destroy;
    create(1, &owned->id);
    arena_defer(arena, destroy_owned, owned);
    return owned->id;
}

static GLuint new_bound_texture(struct arena *arena, GLenum minify, GLenum magnify, GLenum wrap)
{
    GLuint id = own(arena, glGenTextures, glDeleteTextures);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)minify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, (GLint)magnify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap);
    return id;
}

static void write_area(GLenum format, int level, struct rect area, const void *pixels)
{
    /* A format that is missing from the table reaches GL as zeros, and so fails gl_check. */
    struct layout layout = { 0 };
    for (int i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].sized == format)
            layout = layouts[i];
    glTexSubImage2D(GL_TEXTURE_2D, level, area.x, area.y, area.width, area.height, layout.channels,
                    layout.type, pixels);
}

/* A GPU's new storage may hold anything, and a filtered read at the edge of the part in use touches it. */
static void clear_spare(GLenum format, struct rect area)
{
    if (area.width == 0 || area.height == 0)
        return;
    void *zeros = arena_require(calloc((size_t)area.width * (size_t)area.height, LARGEST_TEXEL));
    write_area(format, 0, area, zeros);
    free(zeros);
}

static int storage_side(int side)
{
    while ((side & (side - 1)) == 0)
        side++;
    return side;
}

struct gl_texture gl_texture_new(struct arena *arena, GLenum format, int width, int height, GLenum filter,
                                 const void *pixels)
{
    GLuint id = new_bound_texture(arena, filter, filter, GL_CLAMP_TO_EDGE);
    struct gl_texture texture = { id, format, width, height };
    int stored_width = storage_side(width), stored_height = storage_side(height);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, stored_width, stored_height);
    if (filter == GL_LINEAR) {
        clear_spare(format, (struct rect){ width, 0, stored_width - width, height });
        clear_spare(format, (struct rect){ 0, height, stored_width, stored_height - height });
    }
    if (pixels)
        gl_texture_write(&texture, pixels);
    return texture;
}

static int level_count(const struct image *image)
{
    return 1 + ilogb(GREATER(image->width, image->height));
}

struct gl_texture gl_tile_new(struct arena *arena, const struct image *image, GLenum minify_filter)
{
    GLuint id = new_bound_texture(arena, minify_filter, GL_LINEAR, GL_REPEAT);
    struct gl_texture texture = { id, GL_RGBA8, image->width, image->height };
    glTexStorage2D(GL_TEXTURE_2D, level_count(image), GL_RGBA8, image->width, image->height);
    gl_tile_write(&texture, image);
    return texture;
}

/* Each pixel is the rounded mean of 2 x 2, or of 2 once a side is 1. */
static struct image halved(struct arena *arena, const struct image *image)
{
    struct image half = { GREATER(image->width / 2, 1), GREATER(image->height / 2, 1), NULL };
    half.pixels = arena_alloc(arena, image_size(&half));
    for (int y = 0; y < half.height; y++) {
        const uint8_t *top = image_at(image, 0, 2 * y);
        const uint8_t *bottom = image_at(image, 0, LESSER(2 * y + 1, image->height - 1));
        for (int x = 0; x < half.width; x++)
            pixel_store(image_at(&half, 0, y), x,
                        pixel_mean(top, bottom, 2 * x, LESSER(2 * x + 1, image->width - 1)));
    }
    return half;
}

/* glGenerateMipmap would have llvmpipe compile a shader, which it never keeps in its disk cache. */
void gl_tile_write(const struct gl_texture *tile, const struct image *image)
{
    struct arena *scratch = arena_new();
    struct image level = *image;
    glBindTexture(GL_TEXTURE_2D, tile->id);
    for (int i = 0; i < level_count(image); i++) {
        if (i > 0)
            level = halved(scratch, &level);
        write_area(tile->format, i, (struct rect){ 0, 0, level.width, level.height }, level.pixels);
    }
    arena_free(scratch);
}

void gl_texture_write(const struct gl_texture *texture, const void *pixels)
{
    glBindTexture(GL_TEXTURE_2D, texture->id);
    write_area(texture->format, 0, (struct rect){ 0, 0, texture->width, texture->height }, pixels);
}

/* llvmpipe copies a strip while it is in the cache. A GPU's driver may copy the whole texture each time. */
int gl_texture_rows_at_once(const struct gl_texture *texture)
{
    enum { STRIP_PIXELS = 1 << 15 };
    return strstr(gl_renderer(), "llvmpipe") ? GREATER(STRIP_PIXELS / texture->width, 1) : texture->height;
}

void gl_texture_bind(const struct gl_texture *texture, int unit)
{
    /* A unit that no shader reads stays active, so that making or writing a texture disturbs no binding. */
    enum { SPARE_UNIT = 31 };
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
}

struct gl_target gl_target_new(struct arena *arena, const struct gl_texture *colors, int count,
                               const struct gl_texture *depth)
{
    struct gl_target target = { own(arena, glGenFramebuffers, glDeleteFramebuffers), colors->width,
                                colors->height };
    GLenum attachments[MOST_COLOR_TARGETS];
    glBindFramebuffer(GL_FRAMEBUFFER, target.id);
    for (int i = 0; i < count; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, colors[i].id, 0);
    }
    glDrawBuffers(count, attachments);
    if (depth)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth->id, 0);
    return target;
}

void gl_target_bind(const struct gl_target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->id);
    glViewport(0, 0, target->width, target->height);
}

void gl_target_read(const struct gl_target *target, struct image *image)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->id);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
}

GLuint gl_buffer_new(struct arena *arena, GLenum binding, size_t size, const void *data)
{
    GLuint id = own(arena, glGenBuffers, glDeleteBuffers);
    glBindBuffer(binding, id);
    glBufferData(binding, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return id;
}

GLuint gl_vertex_array_new(struct arena *arena)
{
    GLuint id = own(arena, glGenVertexArrays, glDeleteVertexArrays);
    glBindVertexArray(id);
    return id;
}

GLint gl_uniform(const char *name)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void gl_set_int(const char *name, int value)
{
    glUniform1i(gl_uniform(name), value);
}

void gl_set_uint(const char *name, uint32_t value)
{
    glUniform1ui(gl_uniform(name), value);
}

void gl_set_float(const char *name, float value)
{
    glUniform1f(gl_uniform(name), value);
}

void gl_set_vec2(const char *name, float x, float y)
{
    glUniform2f(gl_uniform(name), x, y);
}

void gl_set_vec3(const char *name, float x, float y, float z)
{
    glUniform3f(gl_uniform(name), x, y, z);
}

void gl_set_vec4(const char *name, float x, float y, float z, float w)
{
    glUniform4f(gl_uniform(name), x, y, z, w);
}
