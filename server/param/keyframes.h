/* Values that change with progress. Bound structs hold plain numbers, and seeking rewrites them in place. */
#pragma once

#include "base/arena.h"
#include "param/schema.h"

enum easing { EASING_LINEAR, EASING_IN, EASING_OUT, EASING_IN_OUT };

extern const struct choice easing_choices[];

/* Maps 0 to 0 and 1 to 1. */
double easing_apply(enum easing easing, double share);

enum { KEYFRAMES_MOST_KEYS = 64, KEYFRAMES_MOST_COMPONENTS = 3 };

struct key {
    float progress;
    float value[KEYFRAMES_MOST_COMPONENTS];
};

/* One keyframed field. */
struct track {
    float *field;
    int components;
    const struct key *keys; /* in rising order of progress */
    int key_count;
    enum easing easing; /* between each key and the next */
    struct track *next;
};

struct keyframes {
    struct track *tracks; /* NULL when nothing is keyframed */
};

/* Sets every keyframed field to its value at `progress`. */
void keyframes_seek(struct keyframes *keyframes, float progress);
