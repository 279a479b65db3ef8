/* Whole files on disk. */
#pragma once

#include "base/error.h"
#include "base/rope.h"

/* Up to 1 GiB; "-" is standard input. The bytes last as long as the arena. */
bool file_read(struct arena *arena, const char *path, struct bytes *content, struct error *error);

/* Reads a regular file only if `path`, with every symbolic link followed, is inside the folder `root`. */
bool file_read_beneath(struct arena *arena, const char *root, const char *path, size_t most_bytes,
                       struct bytes *content, struct error *error);

/* "-" is standard output. A regular file appears whole or not at all, and a failure leaves an earlier one
 * intact. */
bool file_write(const char *path, struct rope content, struct error *error);

/* The folder that an XDG variable names, or else its default. */
const char *file_xdg_folder(struct arena *arena, const char *variable, const char *below_home);
