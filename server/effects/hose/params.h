/* The hose effect's parameters. */
#pragma once

#include "curve/ends.h"
#include "param/schema.h"

enum material {
    MATERIAL_PLASTIC,
    MATERIAL_CHROME,
    MATERIAL_RUBBER,
    MATERIAL_BRAID,
    MATERIAL_STRIPES,
    MATERIAL_NEON
};

enum hose_motion { MOTION_GROW, MOTION_TURN, MOTION_FLOW, MOTION_NONE };

enum hose_preset {
    HOSE_CUSTOM,
    HOSE_SPRING,
    HOSE_KNOT,
    HOSE_COIL,
    HOSE_DUCT,
    HOSE_LINE,
    HOSE_CANDY,
    HOSE_SIGN
};

enum { MOST_OTHER_HOSES = 15, MOST_HOSES = MOST_OTHER_HOSES + 1, MOST_SIDES = 64 };

/* In a whole scene: cubic pieces of its curves, and segments of the hoses that give a `segment_length`. */
enum { MOST_PIECES = 80000, MOST_EVEN_SEGMENTS = 30000 };

struct hose {
    struct variant curve;
    enum material material;
    struct color color, second_color; /* `second_color` may be unset */
    float radius;                     /* may be unset */
    enum ends ends;
    int texture_wraps;
    struct xyz position, rotation;
    int sides;            /* 0 when unset */
    float segment_length; /* may be unset */
};

struct hose_camera {
    float yaw, pitch; /* either may be unset */
    float zoom;
};

struct hose_params {
    struct hose first;
    enum hose_preset preset;
    enum hose_motion motion;
    struct hose_camera camera;
    float shadow, glow;
    struct list others; /* struct hose */
};

extern const struct choice hose_presets[];

static inline int hose_count(const struct hose_params *params)
{
    return 1 + params->others.count;
}

static inline const struct hose *hose_at(const struct hose_params *params, int index)
{
    return index == 0 ? &params->first : (const struct hose *)params->others.items + index - 1;
}
