/* Files built into the program: shaders, samples and the playground. */
#pragma once

#include "base/buffer.h"

struct asset {
    const char *name;     /* its path in the repository, such as "api/samples/logo.png" */
    struct bytes content; /* followed by a NUL */
};

/* Ends with a NULL name. The build generates it. */
extern const struct asset assets[];

/* NULL if there is none. */
const struct asset *asset_find(const char *name);

/* A built-in picture. */
struct sample {
    const char *name; /* without "sample:"; lasts as long as the arena */
    struct bytes content;
};

/* False past the last. */
bool asset_sample(struct arena *arena, int index, struct sample *sample);
