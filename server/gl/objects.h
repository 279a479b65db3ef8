/*
 * Textures, targets and buffers that end with an arena, and uniforms by name.
 *
 * Row 0 of every texture and target is the top of the picture, so gl_FragCoord is a picture position with y
 * pointing down, and nothing is ever flipped.
 */
#pragma once

#include "gl/context.h"
#include "image/image.h"

struct gl_texture {
    GLuint id;
    GLenum format;     /* sized; objects.c lists those that can be written */
    int width, height; /* in use; the storage may be larger */
};

/* A framebuffer with its viewport. */
struct gl_target {
    GLuint id;
    int width, height;
};

/*
 * A texture clamped at its edges, for sizes that depend on the request. llvmpipe compiles a shader again when
 * a side is a power of two, so such a side gets spare storage: read with texelFetch, or with sample_at from
 * shaders/lib/common.glsl. `filter` is GL_NEAREST or GL_LINEAR, and `pixels` may be NULL, which leaves the
 * texels undefined.
 */
struct gl_texture gl_texture_new(struct arena *arena, GLenum format, int width, int height, GLenum filter,
                                 const void *pixels);

/* A repeating GL_RGBA8 texture with mipmaps, stored at exactly its size: keep the sides powers of two. */
struct gl_texture gl_tile_new(struct arena *arena, const struct image *image, GLenum minify_filter);

/* Replaces every level of a tile, from an image of its size. */
void gl_tile_write(const struct gl_texture *tile, const struct image *image);

/* Replaces the whole texture. */
void gl_texture_write(const struct gl_texture *texture, const void *pixels);

/* How many rows it is quickest to upload in one call, for a caller that paints them as it goes. */
int gl_texture_rows_at_once(const struct gl_texture *texture);

void gl_texture_bind(const struct gl_texture *texture, int unit);

/* Draws into `count` textures of one size. `depth` is a depth texture, or NULL. */
struct gl_target gl_target_new(struct arena *arena, const struct gl_texture *colors, int count,
                               const struct gl_texture *depth);

void gl_target_bind(const struct gl_target *target);

/* Reads a GL_RGBA8 target into an image of its size. */
void gl_target_read(const struct gl_target *target, struct image *image);

/* Leaves the new buffer bound to `binding`, such as GL_ARRAY_BUFFER. `data` may be NULL. */
GLuint gl_buffer_new(struct arena *arena, GLenum binding, size_t size, const void *data);

/* Leaves the new vertex array bound. */
GLuint gl_vertex_array_new(struct arena *arena);

/* Uniforms of the current program. One that the compiler dropped is ignored. */
GLint gl_uniform(const char *name);
void gl_set_int(const char *name, int value);
void gl_set_uint(const char *name, uint32_t value);
void gl_set_float(const char *name, float value);
void gl_set_vec2(const char *name, float x, float y);
void gl_set_vec3(const char *name, float x, float y, float z);
void gl_set_vec4(const char *name, float x, float y, float z, float w);
