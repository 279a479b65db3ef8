/* Pictures that need no network: data:, part:, sample: and files. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* A named part of a multipart body. */
struct part {
    const char *name;
    struct bytes content;
    bool is_file; /* it came with a file name */
};

struct local_sources {
    const struct part *parts;
    int part_count;
    const char *file_root; /* NULL turns file: off */
    bool plain_paths;      /* on the command line: any path, and "-" for standard input */
    size_t most_bytes;     /* of one file: picture */
};

/* What follows `scheme`, such as "part:"; NULL if the name has another. */
const char *picture_name_after(const char *name, const char *scheme);

bool picture_name_is_url(const char *name);

/* The bytes last as long as the arena and the parts. The error has no pointer. */
bool local_picture(struct arena *arena, const char *name, const struct local_sources *sources,
                   struct bytes *file, struct error *error);
