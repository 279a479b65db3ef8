/* How much light reaches each side of one place on a tube, past the tubes that are near it. */
#pragma once

#include "effects/hose/camera.h"

/* Each from 0, hidden, to 1, in the open. */
struct exposure {
    float ambient, key, mirror;
};

enum { GIRDLE_DIRECTIONS = 24 };

/* Exposure all round one place on a tube, starting from the node's normal. */
struct girdle {
    float ambient[GIRDLE_DIRECTIONS], key[GIRDLE_DIRECTIONS], mirror[GIRDLE_DIRECTIONS];
};

/* A short piece of tube, in view space. */
struct station {
    struct node at;
    float radius;
    float width;  /* of its shadow; more than the radius where stations are far apart, so that they merge */
    float area;   /* of its outline; 0 for one that has not grown or that shines */
    float range2; /* the square of the distance within which it is felt */
    int lit;      /* whether its girdle is wanted; an int leaves no padding to compare */
};

/* `near` lists the stations that are felt at `from`. */
void hose_girdle_measure(struct girdle *girdle, const struct station *from, const struct station *stations,
                         const int *near, int near_count);

/* With nothing in the way. */
void hose_girdle_open(struct girdle *girdle);

/* `turns` is the share of the way round, of any size or sign. */
struct exposure hose_girdle_at(const struct girdle *girdle, float turns);

/* Blends a girdle towards its mean, as where a surface closes in on the axis. */
void hose_girdle_even_out(struct girdle *girdle, float share);
