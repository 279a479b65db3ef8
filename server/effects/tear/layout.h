/*
 * Where a tear lies on the canvas. Lengths are shares of the picture's shorter side, in two frames:
 *   place   x right and y down, from the picture's top left corner
 *   track   the same origin, with x along the fold's travel and y along the fold
 */
#pragma once

#include "effects/effect.h"
#include "effects/tear/params.h"

#include <math.h>

/* Further than any length on a canvas. */
#define TEAR_FAR 1e5F
#define TEAR_PI ((float)M_PI)
#define TEAR_DEGREE (TEAR_PI / 180)

enum { TEAR_MOST_LANES = 3 };

struct interval {
    float from, to;
};

struct tear_layout {
    struct rect picture; /* in canvas pixels */
    int canvas_width, canvas_height;
    float pixel; /* the length of one */
    struct xy size;
    struct xy axis, beam;    /* of a built-in mask: its length and its width, as directions among places */
    struct xy along, across; /* the track's axes as directions among places; `across` never points up */
    float chord;             /* of the picture, along `axis` through its middle */
    float start, length;     /* of the picture along the track, from its first corner to its last */
    struct xy fall;          /* the way shadows fall, as a direction among places */
    /* The viewer looks a little along the fold: a point at height z is seen `shear` z less far across. */
    float shear;
    /* Heights count for this much in the shear and in shadows, so that a very tall spiral stays in view. */
    float flattening;
    /* Each lane runs along `axis` and peels with a curl of its own. */
    int lane_count;
    struct interval lanes[TEAR_MOST_LANES]; /* measured along `beam` */
};

struct tear_layout tear_layout_of(const struct tear *tear, const struct stage *stage);

/* Whether any of the line between two points in the track's frame is on the canvas. */
bool tear_layout_meets_canvas(const struct tear_layout *layout, struct xy one, struct xy other);

/* Sets `given_site` of shaders/tear/constants.glsl in the current program. */
void tear_layout_apply(const struct tear_layout *layout);

static inline float tear_dot(struct xy a, struct xy b)
{
    return a.x * b.x + a.y * b.y;
}

static inline struct xy tear_track_of(const struct tear_layout *layout, struct xy place)
{
    return (struct xy){ tear_dot(place, layout->along), tear_dot(place, layout->across) };
}

static inline struct xy tear_place_of(const struct tear_layout *layout, struct xy track)
{
    return (struct xy){ layout->along.x * track.x + layout->across.x * track.y,
                        layout->along.y * track.x + layout->across.y * track.y };
}

static inline struct xy tear_place_of_pixel(const struct tear_layout *layout, struct xy position)
{
    return (struct xy){ (position.x - layout->picture.x) * layout->pixel,
                        (position.y - layout->picture.y) * layout->pixel };
}

static inline struct xy tear_pixel_of(const struct tear_layout *layout, struct xy track)
{
    struct xy place = tear_place_of(layout, track);
    return (struct xy){ place.x / layout->pixel + layout->picture.x,
                        place.y / layout->pixel + layout->picture.y };
}

/* Holds nothing until it is widened. */
#define INTERVAL_EMPTY ((struct interval){ TEAR_FAR, -TEAR_FAR })

static inline void interval_widen(struct interval *interval, float from, float to)
{
    interval->from = LESSER(interval->from, from);
    interval->to = GREATER(interval->to, to);
}

static inline bool interval_is_empty(struct interval interval)
{
    return interval.from > interval.to;
}
